// Documents count too: their Corpus node may have been deleted by hand.
MATCH (n:Authclust) WHERE n:Corpus OR n:Document
RETURN DISTINCT coalesce(n.corpus, n.name) AS name ORDER BY name
