MATCH (u:Authclust:AuthclustUser {key: $key})
WITH u, [(u)-[:AUTHCLUST_TOKEN]->(t:Authclust) WHERE t.sha256 STARTS WITH $id | t] AS tokens
FOREACH (token IN tokens | DETACH DELETE token)
RETURN u.username AS name, size(tokens) AS revoked
