// Links across sources
// The 50 strongest accepted links between documents from different files or, if you name a metadata
// field as `source_field`, with different values of it.
// :params {corpus: 'demo', source_field: null}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus, corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                            ELSE 'BETA_SIMILAR' END AS type,
     coalesce('meta_' + $source_field, 'file') AS source
MATCH (a:Authclust:Document {corpus: $corpus})
WHERE a.id IS NOT NULL
CALL (a, generation, type, source) {
  MATCH (a)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR]->(b)
  WHERE CASE WHEN type(r) = type AND r.accepted
             THEN r.generation = generation AND a[source] <> b[source] END
  RETURN r, b
}
WITH a, r, b, source ORDER BY r.score DESC LIMIT 50
RETURN r.score AS score, a.id AS document1, b.id AS document2,
       a[source] AS source1, b[source] AS source2
