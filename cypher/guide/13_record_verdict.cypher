// Record a verdict
// Say that `id` and `other_id` have the same author (`same` true) or not (false), and who says so.
// It takes effect at the next `authclust relink`, which refuses a contradiction.
// :params {corpus: 'demo', id: 'letter-01.txt', other_id: 'letter-08.txt', same: true, note: '', by: 'Your name'}
OPTIONAL MATCH (a:Authclust:Document {corpus: $corpus, id: $id})
OPTIONAL MATCH (b:Authclust:Document {corpus: $corpus, id: $other_id})
WITH a, b, CASE
  WHEN a IS NULL OR b IS NULL OR a = b THEN 'id and other_id must name two documents.'
  WHEN NOT $same IS :: BOOLEAN NOT NULL THEN 'set same to true or false.'
END AS fault
CALL (a, b, fault) {
  WITH * WHERE fault IS NULL
  CREATE (a)-[:VERDICT {same: $same, note: $note, by: $by, at: datetime()}]->(b)
}
RETURN coalesce('Not recorded: ' + fault, 'Recorded. Now run authclust relink.') AS outcome,
       $id AS document1, $other_id AS document2, $same AS same
