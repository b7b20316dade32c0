CALL () {
  MATCH (n:Authclust:Corpus {name: $corpus}) WHERE $node.id IS NULL RETURN n
  UNION ALL
  MATCH (n:Authclust {corpus: $corpus, id: $node.id}) RETURN n
}
SET n += $properties, n:$($labels)
