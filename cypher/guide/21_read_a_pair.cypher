// Read two texts side by side
// The whole texts of `id` and `other_id`, with each method's stored score. The evidence for a score
// is on the pages of `authclust serve`, and `authclust explain` prints it.
// :params {corpus: 'demo', id: 'letter-01.txt', other_id: 'letter-08.txt'}
OPTIONAL MATCH (corpus:Authclust:Corpus {name: $corpus})
OPTIONAL MATCH (a:Authclust:Document {corpus: $corpus, id: $id})
OPTIONAL MATCH (b:Authclust:Document {corpus: $corpus, id: $other_id})
RETURN coalesce(a.id, 'There is no such document: ' + coalesce(toString($id), '')) AS document1,
       coalesce(b.id, 'There is no such document: ' + coalesce(toString($other_id), '')) AS document2,
       [(a)-[r WHERE r.generation = corpus.generation AND r.score IS NOT NULL]-(b) |
        coalesce(r.method, type(r)) + ' ' + round(r.score, 3, 'DOWN')
        + CASE WHEN r.accepted THEN ', accepted' ELSE '' END] AS scores,
       a.text AS text1, b.text AS text2
