// An end in another corpus may be gone, and then nothing is created.
WITH [end IN [$start, $end] | CASE
  WHEN end.element IS NOT NULL THEN COLLECT { MATCH (n) WHERE elementId(n) = end.element RETURN n }
  WHEN end.id IS NULL
    THEN COLLECT { MATCH (n:Authclust:Corpus {name: coalesce(end.corpus, $corpus)}) RETURN n }
  ELSE COLLECT { MATCH (n:Authclust {corpus: coalesce(end.corpus, $corpus), id: end.id}) RETURN n }
END[0]] AS ends
WITH ends[0] AS a, ends[1] AS b
WHERE a IS NOT NULL AND b IS NOT NULL
  AND NOT EXISTS { MATCH (a)-[r]->(b) WHERE type(r) = $type AND properties(r) = $properties }
CREATE (a)-[r:$($type)]->(b) SET r = $properties
