// Documents that contain a phrase
// The first 100 that contain `phrase`, in any case, even across the end of a line.
// :params {corpus: 'demo', phrase: 'it would appear'}
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND replace(toLower(d.text), '\n', ' ') CONTAINS toLower($phrase)
WITH d LIMIT 100
WITH d, replace(d.text, '\n', ' ') AS text
WITH d, text, size(split(toLower(text), toLower($phrase))[0]) AS at
RETURN d.id AS document, d.cluster AS cluster,
       right(left(text, at + size($phrase) + 50), size($phrase) + 100) AS context
ORDER BY document
