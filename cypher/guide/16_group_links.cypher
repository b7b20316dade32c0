// One group's strongest links
// The 20 best of the group whose `field` is `value`. One that is not `accepted` joins nothing.
// :params {corpus: 'demo', field: 'account', value: 'ann'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (g:Authclust:Group {corpus: $corpus, id: [$field, toString($value)]})-[r:GROUP_LINK]-(other)
WHERE r.generation = corpus.group_generation
RETURN other.value AS group, r.score AS score, r.accepted AS accepted,
       other.cluster = g.cluster AS same_cluster, other.documents AS documents, other.words AS words
ORDER BY score DESC, group LIMIT 20
