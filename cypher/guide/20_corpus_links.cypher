// The strongest links
// The 50 best in the corpus. A link that is not `accepted` joins nothing.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                            ELSE 'BETA_SIMILAR' END AS type
MATCH (a:Authclust:Document {corpus: $corpus})
WHERE a.id IS NOT NULL
CALL (a, type) {
  // Neo4j skips the other types cheaply only if the type is written out.
  WITH * WHERE type = 'STYLE_LINK' MATCH (a)-[r:STYLE_LINK]->(b) RETURN r, b
  UNION ALL
  WITH * WHERE type <> 'STYLE_LINK' MATCH (a)-[r:Z_LINK|BETA_SIMILAR]->(b) WHERE type(r) = type
  RETURN r, b
}
WITH a, r, b WHERE r.generation = generation
WITH a, r, b ORDER BY r.score DESC LIMIT 50
RETURN a.id AS document1, b.id AS document2, round(r.score, 3, 'DOWN') AS score, r.accepted AS accepted,
       head(COLLECT {
         MATCH (a)-[v:VERDICT WHERE coalesce(v.state, 'current') = 'current']-(b)
         RETURN CASE v.same WHEN true THEN 'same' WHEN false THEN 'different' ELSE 'clear' END
                + CASE WHEN v.state IS NULL THEN ', pending' ELSE '' END
         ORDER BY v.at DESC
       }) AS verdict
