// One method's links between some documents, best first; with `joins`, only the accepted ones.
// :params {corpus: 'default', ids: ['letter-01.txt'], method: 'style', joins: false, top: 20}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE $method WHEN 'style' THEN 'STYLE_LINK' WHEN 'spatium' THEN 'Z_LINK'
                  WHEN 'beta-compact' THEN 'BETA_SIMILAR' ELSE 'CUSTOM_LINK' END AS type
UNWIND $ids AS id
MATCH (a:Authclust:Document {corpus: $corpus, id: id})
CALL (a, generation, type) {
  MATCH (a)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK]->(b)
  WHERE type(r) = type AND r.generation = generation AND coalesce(r.method, $method) = $method
    AND (r.accepted OR NOT $joins) AND b.id IN $ids
  RETURN r, b
}
WITH a, r, b ORDER BY r.score DESC, a.sha256, b.sha256, a.id, b.id LIMIT $top
RETURN a.id AS document1, b.id AS document2, r.score AS score, r.accepted AS accepted
