// Adds the entries if they follow the log's last one, and gives that one's number and hash.
// The first SET takes the node's lock, so that writers take turns.
MATCH (log:Authclust:AuthclustLog {key: 'audit'}) USING INDEX SEEK log:AuthclustLog(key)
SET log.number = coalesce(toIntegerOrNull(log.number), 0)
// There are later entries only if the log's own node was changed or deleted by hand.
WITH log, coalesce(COLLECT {
  MATCH (e:Authclust:AuthclustEntry) USING INDEX SEEK e:AuthclustEntry(number)
  WHERE e.number > log.number
  RETURN e ORDER BY e.number DESC LIMIT 1
}[0], log) AS last
WITH log, [last.number, coalesce(toStringOrNull(last.hash), '')] AS end,
     $noted[0] = 0 OR EXISTS {
       MATCH (e:Authclust:AuthclustEntry {number: $noted[0]})
       USING INDEX SEEK e:AuthclustEntry(number) WHERE e.hash = $noted[1]
     } AS has_noted
WITH *, end = [$entries[0].number - 1, $entries[0].previous] AS follows
FOREACH (given IN CASE WHEN follows THEN $entries ELSE [] END |
  CREATE (e:Authclust:AuthclustEntry) SET e = given
  SET log.number = given.number, log.hash = given.hash
)
RETURN follows AS appended, end, has_noted
