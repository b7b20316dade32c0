// A Corpus node may have been deleted by hand. If so there are more documents than the others
// record, and only then are they scanned.
CALL () { MATCH (c:Authclust:Corpus) RETURN collect(c.name) AS names, sum(c.documents) AS recorded }
CALL () { MATCH (d:Document) RETURN count(d) AS documents }
CALL (recorded, documents) {
  UNWIND CASE WHEN documents = recorded THEN [] ELSE [1] END AS once
  MATCH (d:Authclust:Document)
  RETURN collect(DISTINCT d.corpus) AS others
}
UNWIND names + others AS name
RETURN DISTINCT name ORDER BY name
