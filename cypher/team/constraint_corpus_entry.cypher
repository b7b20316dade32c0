// This is for its index, which has each corpus's entries in their order.
CREATE CONSTRAINT authclust_corpus_entry IF NOT EXISTS
FOR (e:AuthclustEntry) REQUIRE (e.corpus_uid, e.number) IS UNIQUE
