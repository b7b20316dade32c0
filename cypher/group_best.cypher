// Each group's best match, however weak, best first. With `value`, only that group's.
// :params {corpus: 'default', field: 'account', value: null, min_score: 0, since: null, top: 20}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})
WHERE ($value IS NULL OR a.value = $value) AND ($since IS NULL OR a.added_at >= $since)
WITH a, COLLECT {
  MATCH (a)-[r:GROUP_LINK]-(b) WHERE r.generation = corpus.group_generation
  RETURN r ORDER BY r.score DESC, b.sha256, b.value LIMIT 1
}[0] AS r
WHERE r.score >= $min_score
WITH a, r ORDER BY r.score DESC, a.sha256, a.value LIMIT $top
WITH a, r, CASE startNode(r) WHEN a THEN endNode(r) ELSE startNode(r) END AS b
RETURN a.value AS group1, b.value AS group2, r.score AS score, r.accepted AS accepted,
       coalesce(r.style_score, r.score) AS style_score
