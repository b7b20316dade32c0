RETURN COUNT { MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL } AS documents
