// Deleting them here could outgrow the transaction, so the sweep does that.
UNWIND $ids AS id
MATCH (d:Authclust {corpus: $corpus, id: id}) REMOVE d:Document SET d:Pending
WITH d MATCH (d)-[v:VERDICT]-() DELETE v
