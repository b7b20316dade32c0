MATCH (u:Authclust:AuthclustUser {key: $key})
WITH u, u.username AS name, [(u)-[:AUTHCLUST_ROLE]->(c) | [c.name, c.uid]] AS corpora,
     [(u)-[:AUTHCLUST_TOKEN]->(t:Authclust) | t] AS tokens
FOREACH (node IN tokens + u | DETACH DELETE node)
RETURN name, corpora
