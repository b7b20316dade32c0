// One cluster, up to 100 documents
// The cluster that holds `id`, nearest documents first, with what joins them and any pending verdict.
// :params {corpus: 'demo', id: 'letter-01.txt'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN ['STYLE_LINK', 'SHARES_TEXT']
                            WHEN 'spatium' THEN ['Z_LINK'] ELSE ['BETA_SIMILAR'] END AS types
MATCH (first:Authclust:Document {corpus: $corpus, id: $id})
CALL (first, generation, types) {
  MATCH (first)-[r WHERE
    CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
         WHEN r:VERDICT THEN r.state = 'current' AND r.same END]-{0,}(member)
  WITH DISTINCT member LIMIT 100
  RETURN collect(member) AS members
}
UNWIND members AS document
RETURN document, [(document)-[r]->(other) WHERE other IN members AND
  CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
       WHEN r:VERDICT THEN r.state = 'current' AND r.same END | r] AS links,
  [path = (document)-[v:VERDICT WHERE v.state IS NULL]-() | path] AS pending
UNION ALL
WITH $id AS wanted
WHERE NOT EXISTS { (:Authclust:Document {corpus: $corpus, id: wanted}) }
RETURN 'There is no such document: ' + coalesce(toString(wanted), '') AS document,
       null AS links, null AS pending
