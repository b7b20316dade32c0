MATCH (u:Authclust:AuthclustUser) WHERE $key IS NULL OR u.key = $key
RETURN u.username AS name, u.created_at AS created_at, u.password_hash IS NOT NULL AS has_password,
       [(u)-[r:AUTHCLUST_ROLE]->(c:Authclust:Corpus) | [c.name, r.role]] AS roles,
       COLLECT {
         MATCH (u)-[:AUTHCLUST_TOKEN]->(t) RETURN [t.sha256, t.label, t.created_at] ORDER BY t.created_at
       } AS tokens
ORDER BY u.key
