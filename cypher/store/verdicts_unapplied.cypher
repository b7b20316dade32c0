// The corpora that have a verdict with no state, or not as many in force as the last write left.
MATCH (corpus:Authclust:Corpus)
WITH corpus, COLLECT {
  MATCH (a)-[v:VERDICT]->(b)
  WHERE [a.corpus, b.corpus] = [corpus.name, corpus.name] AND a:Authclust AND b:Authclust
    AND (a:Document AND b:Document OR a:Group AND b:Group AND a.field = b.field)
  RETURN [a:Group, coalesce(v.state, 'pending')]
} AS verdicts
WHERE any(v IN verdicts WHERE v[1] = 'pending')
   OR size([v IN verdicts WHERE v = [false, 'current']]) <> corpus.verdicts
   OR size([v IN verdicts WHERE v = [true, 'current']]) <> corpus.group_verdicts
RETURN corpus.name AS name
