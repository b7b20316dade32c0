MATCH (log:Authclust:AuthclustLog {key: 'audit'})
RETURN coalesce(toIntegerOrNull(log.number), 0) AS number, coalesce(toStringOrNull(log.hash), '') AS hash
