// The links that start at some documents, in the order of links.cypher. With `among`, they end at
// one of them too. One list arrives several times faster than its rows would singly.
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation
UNWIND $ids AS id
MATCH (a:Authclust:Document {corpus: $corpus, id: id})
CALL (a, generation) {
  MATCH (a)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK]->(b)
  WHERE r.generation = generation AND r.score >= $min_score
    AND coalesce(r.method, $method) = $method AND (NOT $among OR b.id IN $ids)
    AND ($id IS NULL OR $id IN [a.id, b.id])
    AND ($since IS NULL OR a.added_at >= $since OR b.added_at >= $since)
  RETURN r, b
}
WITH a, r, b ORDER BY r.score DESC, a.sha256, b.sha256, a.id, b.id LIMIT $top
RETURN collect([a.id, b.id, r.score, r.accepted]) AS links
