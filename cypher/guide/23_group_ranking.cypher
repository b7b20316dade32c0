// Groups: every pair, ranked
// The 1,000 best stored links among the values of `field`. One that is not `accepted` joins nothing.
// :params {corpus: 'demo', field: 'account'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})
WHERE a.id IS NOT NULL
MATCH (a)-[r:GROUP_LINK]->(b)
WHERE r.generation = corpus.group_generation
WITH a, r, b ORDER BY r.score DESC, a.sha256, b.sha256, a.value, b.value LIMIT 1000
RETURN a.value AS group1, b.value AS group2, round(r.score, 3, 'DOWN') AS score,
       round(coalesce(r.style_score, r.score), 3, 'DOWN') AS style_score, r.accepted AS accepted,
       head(COLLECT {
         MATCH (a)-[v:VERDICT WHERE coalesce(v.state, 'current') = 'current']-(b)
         RETURN CASE v.same WHEN true THEN 'same' WHEN false THEN 'different' ELSE 'clear' END
                + CASE WHEN v.state IS NULL THEN ', pending' ELSE '' END
         ORDER BY v.at DESC
       }) AS verdict
