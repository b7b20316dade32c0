// What documents and links tell of a Corpus node that was deleted by hand.
MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL
OPTIONAL MATCH (d)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK]->()
RETURN count(DISTINCT d) AS documents, coalesce(min(r.generation), 0) AS generation,
       collect(DISTINCT type(r)) AS types, collect(DISTINCT r.method) AS custom
