// Links across sources
// The 50 strongest accepted links between documents from different files or, if you name a metadata
// field as `source_field`, with different values of it.
// :params {corpus: 'demo', source_field: null}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus, corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                            ELSE 'BETA_SIMILAR' END AS type,
     coalesce('meta_' + $source_field, 'file') AS source
// Only a cluster with several sources can hold such a link.
CALL (source) {
  MATCH (d:Authclust:Document {corpus: $corpus})
  WHERE d.id IS NOT NULL AND d.cluster IS NOT NULL
  WITH d.cluster AS cluster, collect(d) AS members, count(DISTINCT d[source]) AS sources
  WHERE sources > 1
  UNWIND members AS a
  RETURN a, a[source] AS source1
}
CALL (a, type) {
  // Neo4j skips the other types cheaply only if the type is written out.
  WITH * WHERE type = 'STYLE_LINK' MATCH (a)-[r:STYLE_LINK]->(b) RETURN r, b
  UNION ALL
  WITH * WHERE type <> 'STYLE_LINK' MATCH (a)-[r:Z_LINK|BETA_SIMILAR]->(b) WHERE type(r) = type
  RETURN r, b
}
WITH * WHERE CASE WHEN r.accepted THEN r.generation = generation END
WITH a, r, b, source, source1, r.score AS score ORDER BY score DESC
// Sources are compared only until the list is full.
WITH * WHERE source1 <> b[source]
RETURN round(score, 3, 'DOWN') AS score, a.id AS document1, b.id AS document2, source1,
       b[source] AS source2
LIMIT 50
UNION ALL
MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL
WITH d LIMIT 1
WITH d, coalesce('meta_' + $source_field, 'file') AS source
WHERE NOT EXISTS {
  (other:Authclust:Document {corpus: $corpus})
  WHERE other.id IS NOT NULL AND coalesce(other[source] <> d[source], other[source] IS NOT NULL)
}
RETURN 'All documents have one source. Give source_field one of these fields:' AS score,
       [key IN keys(d) WHERE key STARTS WITH 'meta_' | substring(key, 5)] AS document1,
       null AS document2, null AS source1, null AS source2
