RETURN EXISTS { (u:Authclust:Upload {corpus: $corpus, upload: $upload}) WHERE size(u.added) > 0 }
    OR EXISTS { (:Authclust:Overwritten {corpus: $corpus, upload: $upload}) } AS changed
