UNWIND $ids AS id
MATCH (d:Authclust:Document {corpus: $corpus, id: id})
WHERE id > $after AND all(filter IN $where WHERE d[filter[0]] IN filter[1])
WITH d ORDER BY id LIMIT $top
RETURN d {.id, .language, .genre, .words, .sha256, .cluster, .reference, .source, .source_sha256,
          .added_at} AS document,
       [key IN keys(d) WHERE key STARTS WITH 'meta_' | [key, d[key]]] AS metadata
