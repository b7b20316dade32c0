// The labels are authclust's own, so that no constraint binds a node of the user's.
CREATE CONSTRAINT authclust_entry IF NOT EXISTS FOR (e:AuthclustEntry) REQUIRE e.number IS UNIQUE
