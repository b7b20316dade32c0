MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id > $after
WITH d ORDER BY d.corpus, d.id LIMIT $top
RETURN d {.id, .language, .genre, .words, .sha256, .cluster, .reference, .source, .source_sha256,
          .added_at} AS document,
       [key IN keys(d) WHERE key STARTS WITH 'meta_' | [key, d[key]]] AS metadata
