// The verdicts
// The latest 200. A `pending` one awaits `authclust serve` or `authclust verdicts --apply`.
// :params {corpus: 'demo'}
CALL () {
  MATCH (a:Authclust {corpus: $corpus})-[v:VERDICT]->(b:Authclust {corpus: $corpus})
  RETURN coalesce(a.value, a.id) AS first, coalesce(b.value, b.id) AS second, a.field AS field,
         properties(v) AS v
  UNION ALL
  MATCH (v:Authclust:LapsedVerdict {corpus: $corpus})
  RETURN v.document1 AS first, v.document2 AS second, nullIf(v.field, '') AS field,
         properties(v) AS v
}
RETURN first, second, field,
       CASE v.same WHEN true THEN 'same' WHEN false THEN 'different' ELSE 'clear' END AS verdict,
       coalesce(v.state, 'pending') AS state, v.note AS note, v.by AS by, toString(v.at) AS at
ORDER BY at DESC LIMIT 200
