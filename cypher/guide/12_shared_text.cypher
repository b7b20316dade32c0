// Copies and shared text
// The 100 documents that share most with another. `share` is the part of their words that both have.
// A copy joins its representative's cluster; a shared passage is no evidence of an author.
// :params {corpus: 'demo'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (holder:Authclust:Document {corpus: $corpus})-[r:SHARES_TEXT]->(representative)
WHERE r.generation = corpus.generation
RETURN holder.id AS document, representative.id AS representative,
       CASE WHEN r.copy THEN 'copy' ELSE 'passage' END AS kind, round(r.share, 3) AS share,
       r.words AS words
ORDER BY share DESC, document, representative LIMIT 100
