MATCH (u:Authclust:AuthclustUser {key: $key}) SET u.password_hash = $password_hash
RETURN u.username AS name
