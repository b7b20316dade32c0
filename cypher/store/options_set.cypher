// A second copy of the options, in case the Corpus node is deleted by hand.
MERGE (o:Authclust:Options {corpus: $corpus}) SET o.options = $options
