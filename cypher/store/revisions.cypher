MATCH (r:Authclust:Revision {corpus: $corpus, field: $field})
RETURN r.number AS number, r.at AS at ORDER BY at, number
