MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL
UNWIND keys(d) AS key
WITH DISTINCT key WHERE key STARTS WITH 'meta_'
RETURN substring(key, 5) AS field ORDER BY field
