// Record a verdict on two groups
// Say that `value` and `other_value` have the same author (`same` true) or not (false).
// While `authclust serve` runs it takes effect by itself, unless it contradicts other verdicts.
// :params {corpus: 'demo', field: 'account', value: 'ann', other_value: 'bob', same: true, note: '', by: 'Your name'}
OPTIONAL MATCH (a:Authclust:Group {corpus: $corpus, id: [$field, toString($value)]})
OPTIONAL MATCH (b:Authclust:Group {corpus: $corpus, id: [$field, toString($other_value)]})
WITH a, b, CASE
  WHEN a IS NULL THEN 'there is no such group as field and value name.'
  WHEN b IS NULL THEN 'there is no such group as field and other_value name.'
  WHEN a = b THEN 'value and other_value must name two groups.'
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
       $value AS group1, $other_value AS group2, $same AS same
