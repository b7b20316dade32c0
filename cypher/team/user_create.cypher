// The name is not stored as `name`, which is unique among corpora.
MERGE (u:Authclust:AuthclustUser {key: $key})
ON CREATE SET u += $properties, u.created_at = datetime()
RETURN u.uid AS uid, u.username AS name
