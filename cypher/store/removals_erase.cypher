// All that is left of removed documents: the record of their removal, and the verdicts on them.
MATCH (n:Authclust&(Removal|LapsedVerdict) {corpus: $corpus})
WHERE n:Removal OR n.removed OR n.field = '' AND any(id IN [n.document1, n.document2]
  WHERE NOT EXISTS { MATCH (:Authclust&Document {corpus: $corpus, id: id}) })
DETACH DELETE n
