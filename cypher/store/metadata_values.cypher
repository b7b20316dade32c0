MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id > $after AND ($references OR NOT d.reference)
WITH d ORDER BY d.corpus, d.id LIMIT $limit
RETURN collect([d.id, d['meta_' + $field]]) AS values
