// Where the methods disagree
// Each method's 15 strongest accepted links whose ends another method puts in different clusters.
// Scores of different methods are not on one scale. Every link is read, so a large corpus takes a while.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WHERE size(corpus.methods) > 1
WITH corpus.generation AS generation, corpus.methods AS methods,
     {STYLE_LINK: 'style', Z_LINK: 'spatium', BETA_SIMILAR: 'beta-compact'} AS names
CALL (generation) {
  MATCH (a:Authclust:Document {corpus: $corpus})
  WHERE a.id IS NOT NULL
  MATCH (a)-[link:STYLE_LINK|Z_LINK|BETA_SIMILAR]->()
  WHERE CASE WHEN link.accepted THEN link.generation = generation END
  WITH link, link.score AS score ORDER BY score DESC
  RETURN type(link) AS type, collect(link) AS accepted
}
WITH *, names[type] AS method
CALL (method, accepted, methods, generation) {
  // Links are tried in turn only until the list is full.
  UNWIND accepted AS link
  WITH link, startNode(link) AS a, endNode(link) AS b
  // The first method's clusters are stored. The others' need a search, which skips other types
  // of link cheaply only if its own are written out.
  WITH a, link, b, [rival IN methods WHERE rival <> method AND NOT CASE rival
      WHEN methods[0] THEN coalesce(a.cluster = b.cluster, false)
      WHEN 'style' THEN EXISTS {
        MATCH shortestPath((a)-[links:STYLE_LINK|SHARES_TEXT|VERDICT*]-(b)) WHERE all(r IN links WHERE
          CASE WHEN r:VERDICT THEN r.state = 'current' AND r.same
               WHEN r.accepted THEN r.generation = generation END) }
      WHEN 'spatium' THEN EXISTS {
        MATCH shortestPath((a)-[links:Z_LINK|VERDICT*]-(b)) WHERE all(r IN links WHERE
          CASE WHEN r:VERDICT THEN r.state = 'current' AND r.same
               WHEN r.accepted THEN r.generation = generation END) }
      ELSE EXISTS {
        MATCH shortestPath((a)-[links:BETA_SIMILAR|VERDICT*]-(b)) WHERE all(r IN links WHERE
          CASE WHEN r:VERDICT THEN r.state = 'current' AND r.same
               WHEN r.accepted THEN r.generation = generation END) }
    END] AS apart
  WHERE apart <> []
  RETURN a, link, b, apart LIMIT 15
}
RETURN a.id AS document1, b.id AS document2, method AS joined_by, round(link.score, 3, 'DOWN') AS score,
       apart AS kept_apart_by
ORDER BY joined_by DESC, score DESC
