// Taking the node's lock waits out a commit under way. This changes nothing.
MATCH (corpus:Authclust:Corpus {name: $corpus})
SET corpus.reading = true REMOVE corpus.reading
RETURN properties(corpus) AS corpus
