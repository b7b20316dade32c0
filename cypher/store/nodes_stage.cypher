// A Pending node is no part of the corpus until `nodes_admit` gives it its label.
UNWIND $nodes AS properties
CREATE (n:Authclust:Pending) SET n = properties
