UNWIND $revisions AS given
CREATE (r:Authclust:Revision {corpus: $corpus, number: $number, at: datetime()}) SET r += given
WITH given
CALL (given) {
  MATCH (old:Authclust:Revision {corpus: $corpus, field: given.field})
  WITH old ORDER BY old.at DESC SKIP $kept
  DETACH DELETE old
}
