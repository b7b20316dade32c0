MATCH (u:Authclust:AuthclustUser)-[r:AUTHCLUST_ROLE]->(:Authclust:Corpus {name: $corpus, uid: $uid})
RETURN u.username AS name, r.role AS role ORDER BY u.key
