// One group's strongest links
// The 20 best of the group whose `field` is `value`. One that is not `accepted` joins nothing.
// :params {corpus: 'demo', field: 'account', value: 'ann'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (g:Authclust:Group {corpus: $corpus, id: [$field, toString($value)]})-[r:GROUP_LINK]-(other)
WHERE r.generation = corpus.group_generation
RETURN other.value AS group, round(r.score, 3, 'DOWN') AS score, r.accepted AS accepted,
       other.cluster = g.cluster AS same_cluster, other.documents AS documents, other.words AS words,
       g.value AS linked_to
ORDER BY r.score DESC, group LIMIT 20
UNION ALL
WITH $value AS wanted
WHERE NOT EXISTS { (:Authclust:Group {corpus: $corpus, id: [$field, toString(wanted)]}) }
RETURN 'There is no such group: ' + coalesce(toString(wanted), '') AS group,
       null AS score, null AS accepted, null AS same_cluster, null AS documents, null AS words, null AS linked_to
