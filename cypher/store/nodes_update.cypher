UNWIND $nodes AS given
MATCH (n:Authclust {corpus: $corpus, id: given.id})
SET n += CASE WHEN given.tokens IS NULL THEN given
              ELSE given {.*, tokens: split(given.tokens, '\n'), lemmas: split(given.lemmas, '\n'),
                          tags: split(given.tags, '\n')} END
