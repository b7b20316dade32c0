// The largest clusters
// The first 50, with their sizes. A cluster is named after its smallest id.
// :params {corpus: 'demo'}
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND d.cluster IS NOT NULL
WITH d ORDER BY d.id
WITH d.cluster AS cluster, collect(d.id) AS ids
WHERE size(ids) > 1
RETURN cluster, size(ids) AS documents, ids[..20] AS first_ids
ORDER BY documents DESC, cluster LIMIT 50
