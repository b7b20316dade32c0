// Every cluster of one method: the components of its accepted links and of `same` verdicts.
// :params {corpus: 'default', method: 'style', min_score: 0}
// A component is reported once, by the member with the smallest key. Both searches are pruned
// breadth-first ones, which holds only while the paths themselves go unused.
MATCH (corpus:Authclust:Corpus {name: $corpus})
WITH corpus.generation AS generation,
     CASE $method WHEN 'style' THEN ['STYLE_LINK', 'SHARES_TEXT'] WHEN 'spatium' THEN ['Z_LINK']
                  WHEN 'beta-compact' THEN ['BETA_SIMILAR'] ELSE ['CUSTOM_LINK'] END AS types
// The searches pass a link many times, so it is judged once. Neo4j hashes a long list for IN.
CALL (generation, types) {
  MATCH (a:Authclust:Document {corpus: $corpus})
  WHERE a.id IS NOT NULL
  MATCH (a)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK|SHARES_TEXT|VERDICT]->()
  WHERE CASE WHEN type(r) IN types
             THEN r.accepted AND r.generation = generation AND coalesce(r.score, 1) >= $min_score
                  AND coalesce(r.method, $method) = $method
             WHEN r:VERDICT THEN r.state = 'current' AND r.same = true END
  RETURN collect(r) AS joins
}
MATCH (seed:Authclust:Document {corpus: $corpus})
WHERE seed.id IS NOT NULL AND NOT seed.reference AND NOT EXISTS {
  MATCH (seed)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK|SHARES_TEXT|VERDICT
                WHERE r IN joins]-{1,}(other)
  WHERE other.key < seed.key
}
CALL (seed, joins) {
  MATCH (seed)-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK|SHARES_TEXT|VERDICT
                WHERE r IN joins]-{0,}(member)
  WITH DISTINCT member
  WITH member.id AS id ORDER BY id
  RETURN collect(id) AS members
}
RETURN members ORDER BY size(members) DESC, members[0]
