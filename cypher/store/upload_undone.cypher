MATCH (u:Authclust:Upload {corpus: $corpus, upload: $upload}) SET u.undone = true
