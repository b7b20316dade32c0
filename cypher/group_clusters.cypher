// The clusters of the groups that one metadata field makes. See clusters.cypher for the search.
// :params {corpus: 'default', field: 'account', min_score: 0}
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.group_generation AS generation
MATCH (seed:Authclust:Group {corpus: $corpus, field: $field})
WHERE seed.id IS NOT NULL AND NOT EXISTS {
  MATCH (seed)-[r:GROUP_LINK|VERDICT WHERE
    r.accepted AND r.generation = generation AND r.score >= $min_score
    OR r.state = 'current' AND r.same = true]-{1,}(other)
  WHERE other.key < seed.key
}
CALL (seed, generation) {
  MATCH (seed)-[r:GROUP_LINK|VERDICT WHERE
    r.accepted AND r.generation = generation AND r.score >= $min_score
    OR r.state = 'current' AND r.same = true]-{0,}(member)
  WITH DISTINCT member
  WITH member.value AS value ORDER BY value
  RETURN collect(value) AS members
}
RETURN members ORDER BY size(members) DESC, members[0]
