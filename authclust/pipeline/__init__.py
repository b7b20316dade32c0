"""From a change in the documents to the next revision of the graph.

plan → texts → sections (scores) → deciding (verdicts, clusters) → revise (the write) → news
"""
