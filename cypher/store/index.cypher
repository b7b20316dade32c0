// One row of lists arrives several times faster than a row a document.
MATCH (d:Authclust:Document {corpus: $corpus}) WHERE d.id IS NOT NULL
RETURN collect([d.id, d.sha256, d.language, d.language_given, d.genre, d.reference, d.file,
                d.metadata_sha256, d.cluster]) AS documents
