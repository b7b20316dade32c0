MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id > $after
WITH d ORDER BY d.corpus, d.id LIMIT $limit
RETURN collect([d.id, d.sha256, d.language, d.language_given, d.genre, d.reference, d.file,
                d.metadata_sha256, d.cluster, d.sure_cluster, toStringOrNull(d.meta_date)]) AS documents
