// Every document, with its metadata and without its text.
// :params {corpus: 'default'}
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL
RETURN d {.id, .language, .genre, .words, .sha256, .cluster, .reference, .source, .source_sha256,
          .added_at} AS document,
       [key IN keys(d) WHERE key STARTS WITH 'meta_' | [key, d[key]]] AS metadata
ORDER BY d.id
