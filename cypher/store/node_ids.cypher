MATCH (d:Authclust {corpus: $corpus}) WHERE d.id IS NOT NULL
RETURN d.id AS id, d:Pending AS pending
