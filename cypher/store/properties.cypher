// Some properties of some documents, with all their metadata if asked.
UNWIND $ids AS id
MATCH (d:Authclust:Document {corpus: $corpus, id: id})
RETURN id, [key IN $keys | d[key]] AS values,
       [key IN keys(d) WHERE $metadata AND key STARTS WITH 'meta_' | [key, d[key]]] AS metadata
