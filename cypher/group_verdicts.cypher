// The verdicts on one field's present groups, oldest first.
// :params {corpus: 'default', field: 'account'}
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})
      -[v:VERDICT]->(b:Authclust:Group {corpus: $corpus, field: $field})
RETURN a.value AS group1, b.value AS group2, v.same AS same, v.note AS note, v.by AS by,
       v.at AS at, v.state AS state, v.cause AS cause, elementId(v) AS element
ORDER BY v.at, group1, group2
