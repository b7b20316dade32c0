MATCH (corpus:Authclust:Corpus {name: $corpus})
WHERE coalesce(corpus.writer, '') = coalesce($writer, '')
OPTIONAL MATCH (revision:Authclust:Revision {corpus: $corpus})
DETACH DELETE revision, corpus
