MATCH (r:Authclust:Revision {corpus: $corpus, field: $field}) WHERE r.number IN $numbers
RETURN r.complete AS complete, r.first AS first, r.second AS second, r.before AS before,
       r.after AS after
ORDER BY r.at, r.number
