// A Pending node is no part of the corpus until `nodes_admit` gives it its label.
// Lists of words come as one string each, which takes half the time to send and store.
UNWIND $nodes AS given
CREATE (n:Authclust:Pending)
SET n = given {.*, tokens: split(given.tokens, '\n'), lemmas: split(given.lemmas, '\n'),
               tags: split(given.tags, '\n')}
