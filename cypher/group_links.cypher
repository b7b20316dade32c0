// The links between one field's groups, best first. With `value`, only that group's.
// :params {corpus: 'default', field: 'account', value: null, min_score: 0, since: null, top: 20}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})-[r:GROUP_LINK]->(b)
WHERE r.generation = corpus.group_generation AND r.score >= $min_score
  AND ($value IS NULL OR $value IN [a.value, b.value])
  AND ($since IS NULL OR a.added_at >= $since OR b.added_at >= $since)
WITH a, r, b ORDER BY r.score DESC, a.sha256, b.sha256, a.value, b.value LIMIT $top
WITH r, CASE WHEN b.value = $value THEN [b, a] ELSE [a, b] END AS ends
RETURN ends[0].value AS group1, ends[1].value AS group2, r.score AS score, r.accepted AS accepted,
       coalesce(r.style_score, r.score) AS style_score
