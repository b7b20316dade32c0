MATCH (g:Authclust:Group {corpus: $corpus, field: $field})
RETURN g.value AS value, g.documents AS documents, g.words AS words, g.language AS language,
       g.cluster AS cluster, g.members_sha256 AS digest
ORDER BY value
