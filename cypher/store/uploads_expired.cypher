MATCH (u:Authclust:Upload) WHERE u.at < $before RETURN 1 AS one LIMIT 1
