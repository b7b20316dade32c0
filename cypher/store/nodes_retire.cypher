// Deleting them here could outgrow the transaction, so the sweep does that.
UNWIND $ids AS id
MATCH (n:Authclust {corpus: $corpus, id: id}) REMOVE n:Document:Group SET n:Pending
