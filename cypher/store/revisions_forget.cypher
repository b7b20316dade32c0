// A removed document or group leaves no name behind in the history of scores.
MATCH (r:Authclust:Revision {corpus: $corpus})
WITH r, r.first AS first, r.second AS second, r.before AS before, r.after AS after
WITH *, [at IN range(0, size(first) - 1) WHERE none(
  name IN [first[at], second[at]] WHERE CASE r.field WHEN '' THEN name ELSE [r.field, name] END IN $ids
)] AS kept
WHERE size(kept) < size(first)
SET r.first = [at IN kept | first[at]], r.second = [at IN kept | second[at]],
    r.before = [at IN kept | before[at]], r.after = [at IN kept | after[at]]
