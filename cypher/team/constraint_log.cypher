CREATE CONSTRAINT authclust_log IF NOT EXISTS FOR (log:AuthclustLog) REQUIRE log.key IS UNIQUE
