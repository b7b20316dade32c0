// Record a verdict
// Say that `id` and `other_id` have the same author (`same` true) or not (false), and who says so.
// While `authclust serve` runs it takes effect by itself, unless it contradicts other verdicts.
// :params {corpus: 'demo', id: 'letter-01.txt', other_id: 'letter-08.txt', same: true, note: '', by: 'Your name'}
OPTIONAL MATCH (a:Authclust:Document {corpus: $corpus, id: $id})
OPTIONAL MATCH (b:Authclust:Document {corpus: $corpus, id: $other_id})
WITH a, b, CASE
  WHEN a IS NULL THEN 'there is no such document as id names.'
  WHEN b IS NULL THEN 'there is no such document as other_id names.'
  WHEN a = b THEN 'id and other_id must name two documents.'
  WHEN NOT $same IS :: BOOLEAN NOT NULL THEN 'set same to true or false.'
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
