// The user's own relationships. An end in this corpus is named by its id, and the Corpus node by none.
CALL () {
  MATCH (n:Authclust&Corpus {name: $corpus}) RETURN n
  UNION ALL
  MATCH (n:Authclust&(Document|Group) {corpus: $corpus}) WHERE n.id IS NOT NULL RETURN n
}
MATCH (n)-[r]-() WHERE type(r) IN $types
WITH DISTINCT r
WITH r, [n IN [startNode(r), endNode(r)] | CASE
  WHEN NOT n:Authclust THEN {element: elementId(n), labels: labels(n), properties: properties(n)}
  WHEN coalesce(n.corpus, n.name) = $corpus THEN {id: CASE WHEN NOT n:Corpus THEN n.id END}
  ELSE {corpus: coalesce(n.corpus, n.name), id: n.id} END] AS ends
RETURN ends[0] AS start, ends[1] AS end, type(r) AS type, properties(r) AS properties
