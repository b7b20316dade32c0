// A Pending node is no part of the corpus until `nodes_admit` gives it its label.
// Lists of words come as one string each, which takes half the time to send and store. Times
// come as strings too, since the driver is slow to encode them.
UNWIND $nodes AS given
CREATE (n:Authclust:Pending)
SET n = given {.*, tokens: split(given.tokens, '\n'), lemmas: split(given.lemmas, '\n'),
               tags: split(given.tags, '\n'),
               added_at: datetime(given.added_at), stored_at: datetime(given.stored_at)}
