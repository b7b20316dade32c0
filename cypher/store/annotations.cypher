// The labels and properties that are not authclust's, and metadata of a type that it never writes.
CALL () {
  MATCH (n:Authclust&Corpus {name: $corpus}) RETURN n
  UNION ALL
  MATCH (n:Authclust&(Document|Group) {corpus: $corpus}) WHERE n.id IS NOT NULL RETURN n
}
WITH n, $keys[CASE WHEN n:Corpus THEN 'Corpus' WHEN n:Group THEN 'Group' ELSE 'Document' END] AS own
WITH CASE WHEN NOT n:Corpus THEN n.id END AS id,
     [label IN labels(n) WHERE NOT label IN $labels] AS labels,
     [key IN keys(n) WHERE NOT key IN own AND NOT (n:Document AND key STARTS WITH 'meta_' AND n[key]
        IS :: STRING | INTEGER | FLOAT | BOOLEAN | DATE | ZONED DATETIME | LOCAL DATETIME)
      | [key, n[key]]] AS properties
WHERE size(labels) + size(properties) > 0
RETURN id, labels, properties
