MATCH (corpus:Authclust:Corpus {name: $corpus, writer: $writer}) DETACH DELETE corpus
