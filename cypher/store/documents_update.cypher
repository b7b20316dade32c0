UNWIND $documents AS properties
MATCH (d:Authclust {corpus: $corpus, id: properties.id}) SET d += properties
