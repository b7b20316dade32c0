// The index gives its best matches first, so the limit ends the search early.
CALL db.index.fulltext.queryNodes('authclust_text', $words) YIELD node AS d
WHERE d:Document AND d.corpus = $corpus AND ($ids IS NULL OR d.id IN $ids)
  AND all(pattern IN $patterns WHERE d.text =~ pattern)
RETURN d.id AS id SKIP $skip LIMIT $top
