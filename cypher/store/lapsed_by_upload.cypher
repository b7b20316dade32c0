// The verdicts that were acting until an upload made them lapse.
MATCH (v:Authclust:LapsedVerdict {corpus: $corpus, upload: $upload, state: 'lapsed'})
RETURN v.document1 AS document1, v.document2 AS document2, v.same AS same, v.note AS note,
       v.by AS by, v.at AS at, v.state AS state, v.cause AS cause, elementId(v) AS element,
       v.field AS field
