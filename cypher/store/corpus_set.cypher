MATCH (corpus:Authclust:Corpus {name: $corpus}) SET corpus += $properties
