// The clusters by the names that the last write gave them. A document with none is alone.
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND NOT d.reference
WITH d.id AS id, coalesce(d[$key], d.id) AS name
WHERE $name IS NULL OR name = $name
WITH id, name ORDER BY id
WITH name, collect(id) AS members
WITH members ORDER BY size(members) DESC, name SKIP $skip LIMIT $top
RETURN collect(members) AS clusters
