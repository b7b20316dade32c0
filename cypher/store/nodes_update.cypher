UNWIND $nodes AS properties
MATCH (n:Authclust {corpus: $corpus, id: properties.id}) SET n += properties
