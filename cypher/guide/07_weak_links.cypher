// Weak links that hold a cluster together
// Accepted links whose ends no stronger chain joins, weakest first. Check these by reading:
// ask for a higher score than one of them has, and its cluster falls apart.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN ['STYLE_LINK', 'SHARES_TEXT']
                            WHEN 'spatium' THEN ['Z_LINK'] ELSE ['BETA_SIMILAR'] END AS types
// A document that is alone in its cluster has no accepted link.
CALL () {
  MATCH (d:Authclust:Document {corpus: $corpus})
  WHERE d.id IS NOT NULL AND d.cluster IS NOT NULL
  WITH d.cluster AS cluster, collect(d) AS members WHERE size(members) > 1
  UNWIND members AS a
  RETURN a
}
WITH *, types[0] AS type
CALL (a, type) {
  // Neo4j skips the other types cheaply only if the type is written out.
  WITH * WHERE type = 'STYLE_LINK' MATCH (a)-[r:STYLE_LINK]->(b) RETURN r, b
  UNION ALL
  WITH * WHERE type <> 'STYLE_LINK' MATCH (a)-[r:Z_LINK|BETA_SIMILAR]->(b) WHERE type(r) = type
  RETURN r, b
}
WITH * WHERE CASE WHEN r.accepted THEN r.generation = generation END
WITH generation, types, a, r AS link, b ORDER BY link.score
// Links are tried in turn only until the list is full.
WITH generation, types, a, link, b
WHERE NOT EXISTS {
  MATCH shortestPath((a)-[links*]-(b))
  WHERE all(r IN links WHERE
    CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
                                   AND (r.score > link.score OR r.copy)
         WHEN r:VERDICT THEN r.state = 'current' AND r.same END)
}
RETURN round(link.score, 3, 'DOWN') AS score, a.id AS document1, b.id AS document2, a.cluster AS cluster
LIMIT 25
