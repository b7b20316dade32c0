UNWIND $verdicts AS verdict
MATCH (a:Authclust {corpus: $corpus, id: verdict.document1})
MATCH (b:Authclust {corpus: $corpus, id: verdict.document2})
CREATE (a)-[v:VERDICT]->(b) SET v = verdict {.same, .note, .by, .at, .state, .cause}
