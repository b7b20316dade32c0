MATCH (a:Authclust:Document {corpus: $corpus})-[r:CUSTOM_LINK]->(b)
WHERE r.generation = $generation AND r.method = $method
RETURN a.id AS document1, b.id AS document2, r.score AS score
