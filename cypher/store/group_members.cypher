UNWIND $values AS value
MATCH (:Authclust {corpus: $corpus, id: [$field, value]})<-[:IN_GROUP]-(d:Document)
RETURN d.id AS id, value
