"""The version that tells when stored results for groups are out of date."""

from authclust.linking import models, reuse, style

_DIGEST = models.digest(models.STYLE, models.GROUPS, models.BEHAVIOUR)
VERSION = f"{style.FEATURES}-{_DIGEST}+{reuse.VERSION}"
