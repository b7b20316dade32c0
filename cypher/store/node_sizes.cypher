// The length of each node's text, in the order of `ids`. A node with none gives 0.
RETURN [id IN $ids | coalesce(COLLECT {
  MATCH (n:Authclust {corpus: $corpus, id: id}) RETURN size(toStringOrNull(n.text))
}[0], 0)] AS sizes
