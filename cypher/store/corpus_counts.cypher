// What is in the graph now, which differs from the Corpus node's record after an edit by hand.
// The documents of all corpora are counted at no cost. While their number and every revision stay
// the same, so does the answer of `corpus_documents`.
RETURN [COUNT { (:Document) }] + COLLECT { MATCH (c:Authclust:Corpus) RETURN c.revision } AS store,
       COLLECT { MATCH (a)-[v:VERDICT]->(b)
                 WHERE a:Authclust:Document AND b:Authclust:Document
                   AND [a.corpus, b.corpus] = [$corpus, $corpus]
                 RETURN coalesce(v.state, 'pending') } AS verdicts
