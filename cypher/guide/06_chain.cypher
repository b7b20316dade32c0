// The chain that joins two documents
// The fewest steps from `id` to `other_id`. Nothing is found if they are in different clusters.
// :params {corpus: 'demo', id: 'letter-01.txt', other_id: 'letter-08.txt'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE corpus.methods[0] WHEN 'style' THEN ['STYLE_LINK', 'SHARES_TEXT']
                            WHEN 'spatium' THEN ['Z_LINK'] ELSE ['BETA_SIMILAR'] END AS types
MATCH (a:Authclust:Document {corpus: $corpus, id: $id})
MATCH (b:Authclust:Document {corpus: $corpus, id: $other_id})
WHERE a <> b AND a.cluster = b.cluster
CALL (a, b, generation, types) {
  MATCH chain = shortestPath((a)-[links*]-(b))
  WHERE all(r IN links WHERE
    CASE WHEN type(r) IN types THEN r.accepted AND r.generation = generation
         WHEN r:VERDICT THEN r.state = 'current' AND r.same END)
  RETURN chain
}
RETURN chain
UNION ALL
UNWIND [$id, $other_id] AS wanted WITH wanted
WHERE NOT EXISTS { (:Authclust:Document {corpus: $corpus, id: wanted}) }
RETURN 'There is no such document: ' + coalesce(toString(wanted), '') AS chain
