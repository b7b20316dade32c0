MATCH (n:Authclust:Overwritten {corpus: $corpus}) WHERE n.upload IN $uploads
RETURN properties(n) AS overwritten
