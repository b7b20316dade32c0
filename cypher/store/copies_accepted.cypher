MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Document {corpus: $corpus})-[r:SHARES_TEXT]->(b)
WHERE r.generation = corpus.generation AND r.accepted
RETURN a.id AS holder, b.id AS representative
