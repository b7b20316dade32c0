// Nodes that record a corpus's past, and have no id or relationship.
UNWIND $records AS given
CREATE (n:Authclust:$($label)) SET n = given, n.corpus = $corpus
