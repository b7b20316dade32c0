// What the last ingest changed
// Up to 200 documents that it added or whose text it updated, those in the largest clusters first.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus, corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                            ELSE 'BETA_SIMILAR' END AS type
CALL (corpus) {
  MATCH (d:Authclust:Document {corpus: $corpus})
  WHERE d.id IS NOT NULL
  // Two times are equal only if their zones are spelt alike, so the instants are compared.
  WITH d.cluster AS cluster, count(d.cluster) AS size,
       collect(CASE WHEN d.stored_at.epochMillis = corpus.ingested_at.epochMillis THEN d END)
         AS changed
  UNWIND changed AS d
  RETURN d, size ORDER BY size DESC, d.id LIMIT 200
}
CALL (d, generation, type) {
  // A label in the pattern would let the planner start from a scan of every document.
  OPTIONAL MATCH (d)-[r]-(other)
  WHERE CASE WHEN other:Authclust:Document THEN type(r) = type AND r.generation = generation END
  RETURN r, other ORDER BY r.score DESC, other.id LIMIT 1
}
RETURN d.id AS document,
       CASE d.added_at.epochMillis WHEN d.stored_at.epochMillis THEN 'added' ELSE 'updated' END
         AS change,
       d.cluster AS cluster, size AS cluster_size,
       other.id AS nearest, round(r.score, 3, 'DOWN') AS score, r.accepted AS accepted
