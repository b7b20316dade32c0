MATCH (g:Authclust:Group {corpus: $corpus}) WHERE g.id IS NOT NULL
RETURN DISTINCT g.field AS field
