// A value for each of the guide's parameters, so that every query has something to show.
// With no corpus named, the one last ingested is taken.
MATCH (corpus:Authclust:Corpus) WHERE corpus.name = coalesce($corpus, corpus.name)
WITH corpus ORDER BY coalesce(corpus.ingested_at.epochMillis, 0) DESC LIMIT 1
CALL (corpus) {
  OPTIONAL MATCH (d:Authclust:Document {corpus: corpus.name})
  WHERE d.id IS NOT NULL AND d.cluster IS NOT NULL
  RETURN d.cluster AS id, max(d.id) AS other_id, count(*) AS size ORDER BY size DESC, id LIMIT 1
}
OPTIONAL MATCH (first:Authclust:Document {corpus: corpus.name, id: id})
CALL (corpus) {
  OPTIONAL MATCH (g:Authclust:Group {corpus: corpus.name})
  WHERE g.id IS NOT NULL
  RETURN g.field AS field, min(g.value) AS value, max(g.value) AS other_value, g.cluster AS cluster,
         count(*) AS groups
  ORDER BY groups DESC, field, value LIMIT 1
}
WITH *, split(replace(left(first.text, 200), '\n', ' '), ' ') AS words
// `same` has no example: one click must not record a verdict.
RETURN corpus.name AS corpus, id, other_id,
       [word IN words WHERE size(word) > 4][0] AS phrase, null AS source_field,
       field, value, other_value, null AS same, '' AS note, '' AS by
