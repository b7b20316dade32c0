MATCH (corpus:Authclust:Corpus {name: $corpus})
UNWIND $values AS value
MATCH (a:Authclust:Group {corpus: $corpus, id: [$field, value]})-[r:GROUP_LINK]->(b)
WHERE r.generation = corpus.group_generation AND r.score >= $min_score AND b.value IN $values
  AND ($value IS NULL OR $value IN [a.value, b.value])
  AND ($since IS NULL OR a.added_at >= $since OR b.added_at >= $since)
WITH a, r, b ORDER BY r.score DESC, a.sha256, b.sha256, a.value, b.value LIMIT $top
RETURN a.value AS group1, b.value AS group2, r.score AS score, r.accepted AS accepted,
       coalesce(r.style_score, r.score) AS style_score
