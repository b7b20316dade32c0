// The groups that one metadata field makes. `links --by FIELD` creates them.
// :params {corpus: 'default', field: 'account'}
MATCH (g:Authclust:Group {corpus: $corpus, field: $field})
WHERE g.id IS NOT NULL
RETURN g.value AS value, g {.documents, .words, .language} AS group ORDER BY value
