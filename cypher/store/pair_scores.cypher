UNWIND range(0, size($ends) - 1) AS at
MATCH (a:Authclust {corpus: $corpus, id: $ends[at][0]})
CALL (a, at) {
  MATCH (a)-[r]-(b)
  WHERE type(r) = $type AND b.id = $ends[at][1] AND r.generation = $generation
  RETURN r.score AS score
}
RETURN at, score
