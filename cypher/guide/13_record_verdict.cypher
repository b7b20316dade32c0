// Record a verdict
// Say that `id` and `other_id` have the same author (`same` true) or not (false), and who says so.
// One that contradicts other verdicts is refused. While `authclust serve` runs it takes effect by itself.
// :params {corpus: 'demo', id: 'letter-01.txt', other_id: 'letter-08.txt', same: true, note: '', by: 'Your name'}
OPTIONAL MATCH (a:Authclust:Document {corpus: $corpus, id: $id})
OPTIONAL MATCH (b:Authclust:Document {corpus: $corpus, id: $other_id})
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
  WHEN a IS NULL THEN 'there is no such document as id names.'
  WHEN b IS NULL THEN 'there is no such document as other_id names.'
  WHEN a = b THEN 'id and other_id must name two documents.'
  WHEN a.reference OR b.reference THEN 'a reference text is in no cluster.'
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
       $id AS document1, $other_id AS document2, $same AS same
