MATCH (u:Authclust:AuthclustUser {key: $key})
WITH u, COUNT { (u)-[:AUTHCLUST_TOKEN]->() } < $most AS has_room
CALL (u, has_room) {
  WITH * WHERE has_room
  CREATE (u)-[:AUTHCLUST_TOKEN]->
         (:Authclust:AuthclustToken {sha256: $sha256, label: $label, created_at: datetime()})
}
RETURN u.username AS name, has_room AS made
