// The records of one kind that are to be deleted, each with the length of the text that it holds.
CALL () {
  MATCH (n:Authclust:Overwritten) WHERE $label = 'Overwritten' RETURN n
  UNION ALL
  MATCH (n:Authclust:Upload) WHERE $label = 'Upload' RETURN n
}
WITH n WHERE ($corpus IS NULL OR n.corpus = $corpus) AND ($ids IS NULL OR n.document IN $ids)
         AND ($before IS NULL OR n.at < $before)
RETURN elementId(n) AS element, coalesce(size(n.before_text), 0) AS size
