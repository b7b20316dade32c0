// Groups: the 50 strongest accepted links
// Which values of the metadata field `field`, such as accounts, may have one author.
// Groups exist once you have run `authclust links --by FIELD`.
// :params {corpus: 'demo', field: 'account'}
MATCH (corpus:Authclust:Corpus {name: $corpus})
MATCH (a:Authclust:Group {corpus: $corpus, field: $field})
WHERE a.id IS NOT NULL
MATCH (a)-[r:GROUP_LINK|VERDICT]->(b)
WHERE r.accepted AND r.generation = corpus.group_generation
   OR r:VERDICT AND (r.state IS NULL OR r.state = 'current' AND r.same = true)
RETURN a, r, b ORDER BY coalesce(r.score, 1) DESC LIMIT 50
