UNWIND $elements AS element
MATCH (n:Authclust&(Upload|Overwritten)) WHERE elementId(n) = element DETACH DELETE n
