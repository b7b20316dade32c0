// One method's links, best first. With `since`, only those of documents added from then on.
// :params {corpus: 'default', method: 'style', min_score: 0, since: null, top: 20}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE $method WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                  WHEN 'beta-compact' THEN 'BETA_SIMILAR' ELSE 'CUSTOM_LINK' END AS type
MATCH (a:Authclust:Document {corpus: $corpus})
WHERE a.id IS NOT NULL
CALL (a, generation, type) {
  MATCH (a)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK]->(b)
  WHERE type(r) = type AND r.generation = generation AND r.score >= $min_score
    AND coalesce(r.method, $method) = $method
    AND ($since IS NULL OR a.added_at >= $since OR b.added_at >= $since)
  RETURN r, b
}
// Ties go by the texts' hashes, so that file names cannot change the ranking.
WITH a, r, b ORDER BY r.score DESC, a.sha256, b.sha256, a.id, b.id LIMIT $top
RETURN a.id AS document1, b.id AS document2, r.score AS score, r.accepted AS accepted
