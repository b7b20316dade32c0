// Documents that contain a word or phrase
// The 100 best matches of `phrase`, as whole words, whatever the case and punctuation.
// :params {corpus: 'demo', phrase: "it would appear"}
WITH replace(toLower(coalesce(toString($phrase), '')), '’', "'") AS phrase
// Inside quotes the index takes everything as text. It tells the two apostrophes apart.
WITH phrase, '"' + replace(replace(phrase, '\\', ' '), '"', ' ') + '"' AS quoted
// It also takes "Harker's" or "d'Orlov" for one word.
WITH phrase, quoted + ' OR ' + replace(quoted, "'", '’') + CASE
  WHEN phrase =~ '\\p{L}+' THEN " OR /(.+['’])?" + phrase + "(['’].+)?/"
  ELSE ' OR ' + left(quoted, size(quoted) - 1) + '\'s" OR ' + left(quoted, size(quoted) - 1) + '’s"'
END AS words
CALL db.index.fulltext.queryNodes('authclust_text', words)
YIELD node AS d WHERE d:Document AND d.corpus = $corpus
WITH d, phrase LIMIT 100
// To find the place, marks become spaces, which keeps every letter where it is.
WITH d, [text IN [d.text, phrase] |
  reduce(plain = ' ' + replace(toLower(text), '’', "'") + ' ',
         mark IN split('\n\t.,:!?()[]"“”-–—…/*_\u003b', '') | replace(plain, mark, ' '))] AS plain
WITH d, size(plain[1]) AS length, [wanted IN [plain[1], trim(plain[1]), split(trim(plain[1]), ' ')[0]]
                                   WHERE plain[0] CONTAINS wanted
                                   | size(split(plain[0], wanted)[0])][0] AS at
RETURN d.id AS document, d.cluster AS cluster,
       replace(right(left(d.text, coalesce(at, 0) + length + 50), length + 100), '\n', ' ') AS context
ORDER BY document
