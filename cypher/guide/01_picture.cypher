// The ten largest clusters, with up to 15 documents of each
// Documents, the links and verdicts that join them, and any verdict that is still pending.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN ['STYLE_LINK', 'SHARES_TEXT']
                            WHEN 'spatium' THEN ['Z_LINK'] ELSE ['BETA_SIMILAR'] END AS types
CALL () {
  MATCH (d:Authclust:Document {corpus: $corpus})
  WHERE d.id IS NOT NULL AND d.cluster IS NOT NULL
  WITH d.cluster AS cluster, count(*) AS size WHERE size > 1
  RETURN cluster ORDER BY size DESC, cluster LIMIT 10
}
MATCH (first:Authclust:Document {corpus: $corpus, id: cluster})
// Breadth first, so that the part shown of a large cluster hangs together.
CALL (first, generation, types) {
  MATCH (first)-[r WHERE
    CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
         WHEN r:VERDICT THEN r.state = 'current' AND r.same END]-{0,}(member)
  WITH DISTINCT member LIMIT 15
  RETURN collect(member) AS members
}
UNWIND members AS document
RETURN document, [(document)-[r]->(other) WHERE other IN members AND
  CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
       WHEN r:VERDICT THEN r.state = 'current' AND r.same END | r] AS links
UNION ALL
MATCH (document:Authclust:Document {corpus: $corpus})-[v:VERDICT WHERE v.state IS NULL]-(:Document)
RETURN document, [v] AS links LIMIT 40
UNION ALL
WITH 1 AS once
WHERE NOT EXISTS {
  (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL AND d.cluster <> d.id
}
RETURN CASE WHEN EXISTS { (:Authclust:Corpus {name: $corpus}) }
            THEN 'No two documents are joined. Try "The strongest links".'
            ELSE 'There is no such corpus. Try "The corpora".' END AS document, null AS links
