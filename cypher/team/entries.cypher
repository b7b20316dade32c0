// Looks through so many entries, newest first. Gives those that match, and the number to go on
// below, unless no older entry can match. A day is allowed for clocks that differ.
MATCH (e:Authclust:AuthclustEntry) USING INDEX SEEK e:AuthclustEntry(number)
WHERE 0 < e.number < $before
WITH e ORDER BY e.number DESC LIMIT $searched
WITH collect(e) AS seen
RETURN [e IN seen WHERE ($corpus IS NULL OR e.corpus_name = $corpus)
                    AND ($user IS NULL OR toLower(toStringOrNull(e.user)) = toLower($user))
                    AND ($action IS NULL OR e.action = $action)
                    AND ($since IS NULL OR e.at >= $since)][..$top] AS matching,
       CASE WHEN size(seen) < $searched THEN null
            WHEN seen[-1].origin IS NULL AND seen[-1].at < $since - duration('P1D') THEN null
            ELSE toInteger(seen[-1].number) END AS next
