"""The shipped models' files, and the version that tells when stored results are out of date."""

import hashlib
from importlib import resources

from authclust.linking import reuse, style

SHIPPED = resources.files(__package__) / "model.json"
WEIGHTS = resources.files(__package__) / "behaviour.json"
_CONTENTS = SHIPPED.read_bytes().strip() + WEIGHTS.read_bytes().strip()
_DIGEST = hashlib.sha256(_CONTENTS + style.VERSION.encode()).hexdigest()
VERSION = f"{style.FEATURES}-{_DIGEST[:12]}+{reuse.VERSION}"
