// Gives a row if some upload to the corpus can still be undone, or has been.
MATCH (u:Authclust:Upload {corpus: $corpus}) WHERE u.upload <> '' RETURN 1 AS one LIMIT 1
