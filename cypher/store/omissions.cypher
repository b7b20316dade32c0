// Each text that was left out of a document for one of these reasons.
MATCH (d:Authclust:Document {corpus: $corpus})
WHERE d.id IS NOT NULL AND any(reason IN d.omitted_reasons WHERE reason IN $reasons)
UNWIND range(0, size(d.omitted_reasons) - 1) AS at
WITH d.omitted_reasons[at] AS reason, d.omitted_texts[at] AS text WHERE reason IN $reasons
RETURN DISTINCT reason, text
