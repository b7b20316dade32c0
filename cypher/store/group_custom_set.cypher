CALL () {
  MATCH (:Authclust:Group {corpus: $corpus, field: $field})-[r:GROUP_CUSTOM_LINK {method: $method}]->()
  DELETE r
}
UNWIND $links AS link
MATCH (a:Authclust {corpus: $corpus, id: [$field, link[0]]})
MATCH (b:Authclust {corpus: $corpus, id: [$field, link[1]]})
CREATE (a)-[:GROUP_CUSTOM_LINK {method: $method, score: link[2]}]->(b)
