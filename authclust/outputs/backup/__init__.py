"""A corpus in one file, which `saving` writes and `restoring` reads, as `format` describes it."""
