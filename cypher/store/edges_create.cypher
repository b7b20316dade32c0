// Each end is looked up once. One that was deleted by hand meanwhile is null.
WITH [id IN $ids | COLLECT { MATCH (d:Authclust {corpus: $corpus, id: id}) RETURN d }[0]] AS nodes
UNWIND $edges AS edge
WITH nodes[edge[0]] AS a, nodes[edge[1]] AS b, edge[2] AS properties
WHERE a IS NOT NULL AND b IS NOT NULL
CREATE (a)-[r:$($type)]->(b) SET r = properties
