CREATE CONSTRAINT authclust_document IF NOT EXISTS
FOR (d:Authclust) REQUIRE (d.corpus, d.id) IS UNIQUE
