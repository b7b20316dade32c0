// The verdicts on the present texts, oldest first. One with no `state` is not yet in force.
// :params {corpus: 'default'}
MATCH (a:Authclust:Document {corpus: $corpus})-[v:VERDICT]->(b:Authclust:Document {corpus: $corpus})
RETURN a.id AS document1, b.id AS document2, v.same AS same, v.note AS note, v.by AS by,
       v.at AS at, v.state AS state, v.cause AS cause, elementId(v) AS element
ORDER BY v.at, document1, document2
