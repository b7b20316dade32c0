// Each filter in `where` is a property and the values that it may have.
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id > $after AND all(filter IN $where WHERE d[filter[0]] IN filter[1])
WITH d ORDER BY d.corpus, d.id LIMIT $top
RETURN d {.id, .language, .genre, .words, .sha256, .cluster, .reference, .source, .source_sha256,
          .added_at} AS document,
       [key IN keys(d) WHERE key STARTS WITH 'meta_' | [key, d[key]]] AS metadata
