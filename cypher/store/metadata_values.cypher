MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND NOT d.reference AND d['meta_' + $field] IS NOT NULL
RETURN collect([d.id, d['meta_' + $field]]) AS values
