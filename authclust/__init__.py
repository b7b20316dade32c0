"""Find which texts share an author, and keep the evidence in Neo4j.

The names here, and those in `authclust.research`, are public. Every other module is private.
Each name is imported on first use, so that a command pays only for what it runs.
`__init__.pyi` lists the names.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
