// A Pending node is no part of the corpus until `documents_admit` makes it a Document.
UNWIND $documents AS properties
CREATE (d:Authclust:Pending) SET d = properties
