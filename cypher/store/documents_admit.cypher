UNWIND $ids AS id
MATCH (d:Authclust {corpus: $corpus, id: id}) REMOVE d:Pending SET d:Document
