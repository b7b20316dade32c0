MATCH (corpus:Authclust:Corpus {name: $corpus}) RETURN corpus.uid AS uid
