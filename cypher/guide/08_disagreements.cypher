// Where the methods disagree
// Each method's 15 strongest accepted links whose ends another method puts in different clusters.
// Scores of different methods are not on one scale. Every link is read, so a large corpus takes a while.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WHERE size(corpus.methods) > 1
WITH corpus.generation AS generation, corpus.methods AS methods,
     {style: ['STYLE_LINK', 'SHARES_TEXT'], spatium: ['Z_LINK'],
      `beta-compact`: ['BETA_SIMILAR']} AS types
CALL (generation) {
  MATCH (a:Authclust:Document {corpus: $corpus})
  WHERE a.id IS NOT NULL
  MATCH (a)-[link:STYLE_LINK|Z_LINK|BETA_SIMILAR]->()
  WHERE CASE WHEN link.accepted THEN link.generation = generation END
  WITH link, link.score AS score ORDER BY score DESC
  RETURN type(link) AS type, collect(link) AS accepted
}
WITH *, [method IN methods WHERE types[method][0] = type][0] AS method
CALL (method, accepted, methods, generation, types) {
  // Links are tried in turn only until the list is full.
  UNWIND accepted AS link
  WITH link, startNode(link) AS a, endNode(link) AS b
  WITH a, link, b, [rival IN methods WHERE rival <> method AND NOT EXISTS {
    MATCH shortestPath((a)-[links*]-(b))
    WHERE all(r IN links WHERE
      CASE WHEN type(r) IN types[rival] THEN r.accepted AND r.generation = generation
           WHEN r:VERDICT THEN r.state = 'current' AND r.same END)
  }] AS apart
  WHERE apart <> []
  RETURN a, link, b, apart LIMIT 15
}
RETURN a.id AS document1, b.id AS document2, method AS joined_by, link.score AS score,
       apart AS kept_apart_by
ORDER BY joined_by DESC, score DESC
