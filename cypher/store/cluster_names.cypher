// The clusters by the names that the last write gave them. A document with none is alone.
MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id > $after AND NOT d.reference
WITH d ORDER BY d.corpus, d.id LIMIT $limit
RETURN collect([d.id, d.cluster, d.sure_cluster]) AS names
