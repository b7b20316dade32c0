// Record a verdict on two groups
// Say that `value` and `other_value` have the same author (`same` true) or not (false).
// It takes effect at the next `authclust relink`, which refuses a contradiction.
// :params {corpus: 'demo', field: 'account', value: 'ann', other_value: 'bob', same: true, note: '', by: 'Your name'}
OPTIONAL MATCH (a:Authclust:Group {corpus: $corpus, id: [$field, toString($value)]})
OPTIONAL MATCH (b:Authclust:Group {corpus: $corpus, id: [$field, toString($other_value)]})
WITH a, b, CASE
  WHEN a IS NULL OR b IS NULL OR a = b THEN 'value and other_value must name two groups.'
  WHEN NOT $same IS :: BOOLEAN NOT NULL THEN 'set same to true or false.'
END AS fault
CALL (a, b, fault) {
  WITH * WHERE fault IS NULL
  CREATE (a)-[:VERDICT {same: $same, note: $note, by: $by, at: datetime()}]->(b)
}
RETURN coalesce('Not recorded: ' + fault, 'Recorded. Now run authclust relink.') AS outcome,
       $value AS group1, $other_value AS group2, $same AS same
