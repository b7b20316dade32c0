// Your own links between one field's groups, best first.
// :params {corpus: 'default', field: 'account', method: 'mine'}
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})-[r:GROUP_CUSTOM_LINK {method: $method}]->(b:Group)
RETURN a.value AS group1, b.value AS group2, r.score AS score
ORDER BY score DESC, group1, group2
