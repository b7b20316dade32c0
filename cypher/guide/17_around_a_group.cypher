// Around one group
// Its documents, accepted links, shared text and verdicts, up to 20 of each kind.
// :params {corpus: 'demo', field: 'account', value: 'ann'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (group:Authclust:Group {corpus: $corpus, id: [$field, toString($value)]})
OPTIONAL MATCH (group)-[r]-(other:Authclust&!Pending)
WHERE r.generation = corpus.group_generation AND (r.accepted OR r:IN_GROUP|GROUP_SHARES_TEXT)
   OR r:VERDICT AND (r.state IS NULL OR r.state = 'current' AND r.same IS NOT NULL)
WITH group, r, other ORDER BY coalesce(r.score, r.share) DESC
WITH group, type(r) AS kind, collect(r)[..20] AS links, collect(other)[..20] AS others
RETURN group, kind, links, others
UNION ALL
WITH $value AS wanted
WHERE NOT EXISTS { (:Authclust:Group {corpus: $corpus, id: [$field, toString(wanted)]}) }
RETURN 'There is no such group: ' + coalesce(toString(wanted), '') AS group,
       null AS kind, null AS links, null AS others
