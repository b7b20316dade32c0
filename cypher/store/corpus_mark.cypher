// The first SET takes the node's lock. If the corpus has changed, the fence refuses the next write.
MATCH (corpus:Authclust:Corpus {name: $corpus})
SET corpus.revision = corpus.revision
WITH corpus WHERE corpus.writer IS NULL AND corpus.revision = $revision
SET corpus.writer = $writer
