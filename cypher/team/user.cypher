// The user with this key or this token, and each of their roles.
CALL () {
  MATCH (u:Authclust:AuthclustUser {key: $key}) USING INDEX SEEK u:AuthclustUser(key) RETURN u
  UNION
  MATCH (u:Authclust:AuthclustUser)-[:AUTHCLUST_TOKEN]->(t:AuthclustToken {sha256: $token})
  USING INDEX SEEK t:AuthclustToken(sha256) RETURN u
}
RETURN u.uid AS uid, u.username AS name, u.password_hash AS password_hash,
       [(u)-[r:AUTHCLUST_ROLE]->(c:Authclust:Corpus) | [c.name, c.uid, r.role]] AS roles
