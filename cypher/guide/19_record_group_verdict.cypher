// Record a verdict on two groups
// Say that `value` and `other_value` have the same author (`same` true) or not (false).
// One that contradicts other verdicts is refused. While `authclust serve` runs it takes effect by itself.
// :params {corpus: 'demo', field: 'account', value: 'ann', other_value: 'bob', same: true, note: '', by: 'Your name'}
OPTIONAL MATCH (a:Authclust:Group {corpus: $corpus, id: [$field, toString($value)]})
OPTIONAL MATCH (b:Authclust:Group {corpus: $corpus, id: [$field, toString($other_value)]})
// What the latest verdict on each other pair says, and whom the `same` ones join to each of the two.
CALL (a, b) {
  MATCH (x)-[v:VERDICT WHERE coalesce(v.state, 'current') = 'current']->(y)
  WHERE x.corpus = $corpus AND x:Authclust AND NOT [x, y] IN [[a, b], [b, a]]
  WITH v, CASE WHEN elementId(x) < elementId(y) THEN [x, y] ELSE [y, x] END AS pair ORDER BY v.at
  WITH pair, last(collect(v)) AS v
  RETURN collect(CASE WHEN v.same = true THEN v END) AS joining,
         collect(CASE WHEN v.same = false THEN pair END) AS apart
}
CALL (a, joining) {
  MATCH (a)-[r:VERDICT WHERE r IN joining]-{0,}(member)
  WITH DISTINCT member RETURN collect(member) AS with_a
}
CALL (b, joining) {
  MATCH (b)-[r:VERDICT WHERE r IN joining]-{0,}(member)
  WITH DISTINCT member RETURN collect(member) AS with_b
}
WITH a, b, CASE
  WHEN a IS NULL THEN 'there is no such group as field and value name.'
  WHEN b IS NULL THEN 'there is no such group as field and other_value name.'
  WHEN a = b THEN 'value and other_value must name two groups.'
  WHEN NOT $same IS :: BOOLEAN NOT NULL THEN 'set same to true or false.'
  WHEN $same = false AND b IN with_a THEN 'it contradicts other verdicts, which join the two.'
  WHEN $same = true AND any(pair IN apart WHERE pair[0] IN with_a AND pair[1] IN with_b
                                             OR pair[1] IN with_a AND pair[0] IN with_b)
    THEN 'it contradicts other verdicts, which keep the two apart.'
END AS fault
CALL (a, b, fault) {
  WITH * WHERE fault IS NULL
  CREATE (a)-[:VERDICT {same: $same, note: $note, by: $by, at: datetime()}]->(b)
}
WITH fault, CASE WHEN $corpus =~ '\\w[\\w.-]*' THEN $corpus
                 ELSE "'" + replace($corpus, "'", "'\\''") + "'" END AS for_the_shell
RETURN coalesce('Not recorded: ' + fault, 'Recorded. Unless authclust serve is running, now run: '
                + 'authclust verdicts --apply --corpus ' + for_the_shell) AS outcome,
       $value AS group1, $other_value AS group2, $same AS same
