"""The users of the service, their roles in each corpus, and the audit log. All are kept in Neo4j.

`users` keeps the users with their `passwords` and tokens, and `roles` what each may do where.
`audit` adds to the log, `entries` reads it, and `verifying` checks it against its `checkpoint`.
"""
