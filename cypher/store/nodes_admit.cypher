UNWIND $ids AS id
MATCH (n:Authclust {corpus: $corpus, id: id}) REMOVE n:Pending SET n:$($label)
