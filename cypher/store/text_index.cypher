SHOW FULLTEXT INDEXES YIELD name, state WHERE name = 'authclust_text' RETURN state
