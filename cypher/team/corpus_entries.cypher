// As `entries`, within one corpus's entries, which have an index of their own.
MATCH (e:Authclust:AuthclustEntry {corpus_uid: $corpus_uid})
USING INDEX SEEK e:AuthclustEntry(corpus_uid, number)
WHERE 0 < e.number < $before
WITH e ORDER BY e.corpus_uid DESC, e.number DESC LIMIT $searched
WITH collect(e) AS seen
RETURN [e IN seen WHERE ($user IS NULL OR toLower(toStringOrNull(e.user)) = toLower($user))
                    AND ($action IS NULL OR e.action = $action)
                    AND ($since IS NULL OR e.at >= $since)][..$top] AS matching,
       CASE WHEN size(seen) < $searched THEN null
            WHEN seen[-1].origin IS NULL AND seen[-1].at < $since - duration('P1D') THEN null
            ELSE toInteger(seen[-1].number) END AS next
