// Deletes some of these nodes' links that are not of the generation to keep.
UNWIND $ids AS id
MATCH (:Authclust {corpus: $corpus, id: id})-[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK
      |SHARES_TEXT|IN_GROUP|GROUP_LINK|GROUP_SHARES_TEXT]->(:Authclust)
WHERE r.generation <> CASE WHEN type(r) CONTAINS 'GROUP' THEN $group_generation ELSE $generation END
WITH r LIMIT $limit
DELETE r
RETURN count(*) AS deleted
