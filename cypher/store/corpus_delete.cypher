MATCH (corpus:Authclust:Corpus {name: $corpus})
WHERE coalesce(corpus.writer, '') = coalesce($writer, '')
DETACH DELETE corpus
RETURN count(*) AS deleted
