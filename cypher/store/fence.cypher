// Ends every write: a writer that lost its lock must not commit. The SET takes the node's lock.
MATCH (corpus:Authclust:Corpus {name: $corpus})
SET corpus.writer = corpus.writer
RETURN corpus.writer AS writer
