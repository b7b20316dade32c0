CREATE CONSTRAINT authclust_corpus IF NOT EXISTS FOR (c:Authclust) REQUIRE c.name IS UNIQUE
