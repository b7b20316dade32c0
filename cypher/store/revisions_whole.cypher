MATCH (r:Authclust:Revision {corpus: $corpus})
RETURN r {.field, .number, .at, .complete, .first, .second, .before, .after} AS revision
ORDER BY r.at, r.number
