"""The write path: from a change in the documents to the next revision of the graph.

Start at `revise.py`.
"""
