UNWIND $ends AS ends
MATCH (:Authclust {corpus: $corpus, id: ends[0]})
      -[r:STYLE_LINK|Z_LINK|BETA_SIMILAR|SHARES_TEXT]-(other)
WHERE type(r) = $type AND other.id = ends[1]
DELETE r
