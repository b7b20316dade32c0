// Text that groups share
// The 100 pairs that share most words. This is evidence of its own, and no part of their score.
// :params {corpus: 'demo', field: 'account'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})-[r:GROUP_SHARES_TEXT]->(b)
WHERE r.generation = corpus.group_generation
RETURN a.value AS group1, b.value AS group2, r.words AS words, round(r.share, 3) AS share
ORDER BY words DESC, group1, group2 LIMIT 100
