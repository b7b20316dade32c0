UNWIND $verdicts AS verdict
MATCH (:Authclust {corpus: $corpus, id: verdict[0]})-[v:VERDICT]->() WHERE elementId(v) = verdict[1]
DELETE v
