UNWIND $ids AS id
MATCH (d:Authclust {corpus: $corpus, id: id}) DETACH DELETE d
