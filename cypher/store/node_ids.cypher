MATCH (d:Authclust {corpus: $corpus}) WHERE d.id IS NOT NULL
RETURN collect(d.id) AS everything, collect(CASE WHEN d:Pending THEN d.id END) AS pending
