// What is in the graph now, which differs from the Corpus node's record after an edit by hand.
RETURN COUNT { MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL } AS documents,
       COLLECT { MATCH (a)-[v:VERDICT]->(b)
                 WHERE a:Authclust:Document AND b:Authclust:Document
                   AND [a.corpus, b.corpus] = [$corpus, $corpus]
                 RETURN coalesce(v.state, 'pending') } AS verdicts
