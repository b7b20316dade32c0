// Notes which verdicts have lapsed with an upload.
MATCH (v:Authclust:LapsedVerdict {corpus: $corpus}) WHERE NOT elementId(v) IN $earlier
SET v.upload = $upload
