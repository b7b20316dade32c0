// Function words are what stylometry searches for, so the analyser keeps them.
CREATE FULLTEXT INDEX authclust_text IF NOT EXISTS FOR (n:Authclust) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}}
