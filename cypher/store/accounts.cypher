// Each author's name, with the service and the number of the account if it is a chat's.
MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL AND d.meta_author IS NOT NULL
WITH DISTINCT d.meta_author AS name,
     CASE WHEN coalesce(d.meta_service, d.meta_conversation) IS NOT NULL
          THEN [d.meta_service, d.meta_author_id] END AS chat
RETURN collect([each IN [name, chat[0], chat[1]] | coalesce(toStringOrNull(each), '')]) AS accounts
