MATCH (corpus:Authclust:Corpus {name: $corpus}) RETURN properties(corpus) AS corpus
