// How many words each of these values of a field has in each language.
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND d['meta_' + $field] IN $values
RETURN d['meta_' + $field] AS value, d.language AS language, sum(d.words) AS words
