UNWIND $ids AS id
MATCH (:Authclust {corpus: $corpus, id: id})-[r:IN_GROUP]->() DELETE r
