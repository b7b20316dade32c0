MATCH (u:Authclust:AuthclustUser {key: $key})
MATCH (corpus:Authclust:Corpus {name: $corpus, uid: $uid})
MERGE (u)-[r:AUTHCLUST_ROLE]->(corpus) SET r.role = $role
FOREACH (_ IN CASE $role WHEN 'none' THEN [1] ELSE [] END | DELETE r)
RETURN u.username AS name
