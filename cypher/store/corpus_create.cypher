MERGE (corpus:Authclust {name: $corpus}) ON CREATE SET corpus += $properties SET corpus:Corpus
RETURN corpus.uid AS uid
