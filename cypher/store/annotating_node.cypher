// A node of the user's own is created only if the server has none just like it.
WITH COLLECT {
  MATCH (n) WHERE NOT n:Authclust AND size(labels(n)) = size($node.labels)
    AND all(label IN $node.labels WHERE label IN labels(n)) AND properties(n) = $node.properties
    AND NOT elementId(n) IN $taken
  RETURN n LIMIT 1
} AS alike
CALL (alike) {
  UNWIND alike AS n RETURN n
  UNION ALL
  WITH * WHERE size(alike) = 0
  CREATE (n:$($node.labels)) SET n = $node.properties RETURN n
}
RETURN elementId(n) AS element
