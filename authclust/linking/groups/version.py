"""The shipped model's file, and the version that tells when stored results are out of date."""

import hashlib
from importlib import resources

from authclust.linking import reuse, style

SHIPPED = resources.files(__package__) / "model.json"
_DIGEST = hashlib.sha256(SHIPPED.read_bytes().strip() + style.VERSION.encode()).hexdigest()
VERSION = f"{style.FEATURES}-{_DIGEST[:12]}+{reuse.VERSION}"
