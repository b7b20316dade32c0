MATCH (n:Authclust&(Revision|Removal|LapsedVerdict|Options|Upload|Overwritten) {corpus: $corpus})
DETACH DELETE n
