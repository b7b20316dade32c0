// The corpora
// To look at another one, give its name as `corpus`.
// :params {}
MATCH (corpus:Authclust:Corpus)
RETURN corpus.name AS corpus,
       COUNT { (d:Authclust:Document {corpus: corpus.name}) WHERE d.id IS NOT NULL } AS documents,
       corpus.methods AS methods, toString(corpus.ingested_at) AS last_ingest
ORDER BY corpus
