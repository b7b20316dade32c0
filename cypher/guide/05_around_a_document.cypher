// Around one document, by every method
// The accepted links, shared text and verdicts of `id`, up to 20 of each kind, in their colours.
// :params {corpus: 'demo', id: 'letter-01.txt'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (document:Authclust:Document {corpus: $corpus, id: $id})
OPTIONAL MATCH (document)-[r]-(other)
// A label in the pattern would let the planner start from a scan of every document.
WHERE CASE WHEN other:Authclust:Document
           THEN r.generation = corpus.generation AND (r.accepted OR r:SHARES_TEXT)
                OR r:VERDICT AND (r.state IS NULL OR r.state = 'current' AND r.same IS NOT NULL) END
WITH document, r, other ORDER BY coalesce(r.score, r.share) DESC
WITH document, type(r) AS kind, collect(r)[..20] AS links, collect(other)[..20] AS others
RETURN document, kind, links, others
UNION ALL
WITH $id AS wanted
WHERE NOT EXISTS { (:Authclust:Document {corpus: $corpus, id: wanted}) }
RETURN 'There is no such document: ' + coalesce(toString(wanted), '') AS document,
       null AS kind, null AS links, null AS others
