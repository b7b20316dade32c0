// The nodes whose cluster a verdict on `ids` could change: all that proposed links and `same`
// verdicts lead to. The search is pruned, as in clusters.cypher.
UNWIND $ids AS id
MATCH (seed:Authclust {corpus: $corpus, id: id})
CALL (seed) {
  MATCH (seed)-[r WHERE CASE WHEN r:VERDICT THEN r.same = true
                             ELSE type(r) IN $types AND (r.accepted OR r.overruled)
                                  AND coalesce(r.method, $method) = $method END]-{0,}(member)
  RETURN DISTINCT member
}
WITH DISTINCT member
WHERE member:Authclust AND member.corpus = $corpus AND $label IN labels(member)
  AND NOT coalesce(member.reference, false)
RETURN member.id AS id
