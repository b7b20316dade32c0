UNWIND $edges AS edge
MATCH (a:Authclust {corpus: $corpus, id: edge[0]})
CALL (a, edge) {
  MATCH (a)-[r]->(b)
  WHERE type(r) = $type AND b.id = edge[1] AND coalesce(r.method, '') = coalesce(edge[2].method, '')
  SET r += edge[2]
}
