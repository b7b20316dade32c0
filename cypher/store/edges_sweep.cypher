// Deletes some of these documents' links that are not of the generation to keep.
UNWIND $ids AS id
MATCH (:Authclust {corpus: $corpus, id: id})
      -[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK|SHARES_TEXT]->(:Authclust)
WHERE r.generation <> $keep
WITH r LIMIT $limit
DELETE r
RETURN count(*) AS deleted
