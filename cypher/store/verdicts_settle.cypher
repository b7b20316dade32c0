UNWIND $verdicts AS verdict
MATCH (:Authclust {corpus: $corpus, id: verdict.document1})-[v:VERDICT]->()
WHERE elementId(v) = verdict.element
SET v.state = verdict.state, v.at = verdict.at, v.cause = verdict.cause
