// Weak links that hold a cluster together
// Accepted links whose ends no stronger chain joins, weakest first. Check these by reading:
// ask for a higher score than one of them has, and its cluster falls apart.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN ['STYLE_LINK', 'SHARES_TEXT']
                            WHEN 'spatium' THEN ['Z_LINK'] ELSE ['BETA_SIMILAR'] END AS types
CALL (generation, types) {
  MATCH (a:Authclust:Document {corpus: $corpus})
  WHERE a.id IS NOT NULL
  MATCH (a)-[link]->(b)
  WHERE type(link) = types[0] AND link.accepted AND link.generation = generation
  RETURN a, link, b ORDER BY link.score
}
// Links are tried in turn only until the list is full.
WITH generation, types, a, link, b
WHERE NOT EXISTS {
  MATCH shortestPath((a)-[links*]-(b))
  WHERE all(r IN links WHERE
    CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
                                   AND (r.score > link.score OR r.copy)
         WHEN r:VERDICT THEN r.state = 'current' AND r.same END)
}
RETURN link.score AS score, a.id AS document1, b.id AS document2, a.cluster AS cluster
LIMIT 25
