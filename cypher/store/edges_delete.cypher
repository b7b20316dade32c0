UNWIND $ends AS ends
MATCH (a:Authclust {corpus: $corpus, id: ends[0]})
CALL (a, ends) {
  MATCH (a)-[r]-(other) WHERE type(r) = $type AND other.id = ends[1]
  DELETE r
}
