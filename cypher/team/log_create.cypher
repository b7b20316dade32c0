MERGE (log:Authclust:AuthclustLog {key: 'audit'}) ON CREATE SET log.number = 0, log.hash = ''
