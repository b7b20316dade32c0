// The verdicts whose texts have changed or gone. `field` is empty for those on documents.
// :params {corpus: 'default'}
MATCH (v:Authclust:LapsedVerdict {corpus: $corpus})
RETURN v.document1 AS document1, v.document2 AS document2, v.same AS same, v.note AS note,
       v.by AS by, v.at AS at, v.state AS state, v.cause AS cause, elementId(v) AS element,
       v.field AS field, v.removed AS removed
ORDER BY at, document1, document2
