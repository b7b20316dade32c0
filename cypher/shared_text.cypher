// Copies and shared passages. `share` is the part of the holder's words that both have.
// :params {corpus: 'default'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (holder:Authclust:Document {corpus: $corpus})-[r:SHARES_TEXT]->(representative)
WHERE r.generation = corpus.generation
RETURN holder.id AS holder, representative.id AS representative, r.share AS share,
       toInteger(r.words) AS words, r.copy AS copy
ORDER BY share DESC, holder, representative
