MATCH (r:Authclust:Removal {corpus: $corpus})
RETURN r.document AS id, r.sha256 AS sha256, r.metadata_sha256 AS metadata_sha256, r.at AS at
ORDER BY at, id
