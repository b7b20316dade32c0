MATCH (u:Authclust:Upload {corpus: $corpus}) RETURN properties(u) AS upload
