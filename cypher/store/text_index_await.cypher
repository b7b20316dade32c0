CALL db.awaitIndex('authclust_text', 86400)
