MATCH (r:Authclust:Removal {corpus: $corpus}) WHERE [r.document, r.sha256] IN $removals
DETACH DELETE r
