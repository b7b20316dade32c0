// Text that two groups have in common: evidence of its own, and no part of their score.
// :params {corpus: 'default', field: 'account'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})-[r:GROUP_SHARES_TEXT]->(b)
WHERE r.generation = corpus.group_generation
RETURN a.value AS holder, b.value AS representative, r.share AS share, r.words AS words,
       r.copy AS copy
ORDER BY words DESC, holder, representative
