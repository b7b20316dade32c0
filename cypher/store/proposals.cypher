// For each node, the links from it that its method would have joined. A copy has no score.
UNWIND $ids AS id
MATCH (a:Authclust {corpus: $corpus, id: id})
WITH a, CASE WHEN a:Group THEN a.value ELSE id END AS name
RETURN collect([name, a.language, a.sha256, a.cluster, a.sure_cluster, COLLECT {
  MATCH (a)-[r]->(b)
  WHERE type(r) IN $types AND (r.accepted OR r.overruled) AND r.generation = $generation
    AND coalesce(r.method, $method) = $method
  RETURN [CASE WHEN b:Group THEN b.value ELSE b.id END, type(r), r.score, r.accepted]
}]) AS nodes
