// One document's strongest links
// The 20 best of `id`. A link that is not `accepted` joins nothing.
// :params {corpus: 'demo', id: 'letter-01.txt'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus, corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                            ELSE 'BETA_SIMILAR' END AS type
MATCH (d:Authclust:Document {corpus: $corpus, id: $id})-[r]-(other)
// A label in the pattern would let the planner start from a scan of every document.
WHERE CASE WHEN other:Authclust:Document THEN type(r) = type AND r.generation = generation END
RETURN other.id AS document, round(r.score, 3, 'DOWN') AS score, r.accepted AS accepted,
       other.cluster = d.cluster AS same_cluster, d.id AS linked_to
ORDER BY r.score DESC, document LIMIT 20
UNION ALL
WITH $id AS wanted
WHERE NOT EXISTS { (:Authclust:Document {corpus: $corpus, id: wanted}) }
RETURN 'There is no such document: ' + coalesce(toString(wanted), '') AS document,
       null AS score, null AS accepted, null AS same_cluster, null AS linked_to
