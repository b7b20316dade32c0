// The stored mails that have one of these Message-IDs.
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND d.meta_message_id IN $message_ids
RETURN d.id ORDER BY d.id
