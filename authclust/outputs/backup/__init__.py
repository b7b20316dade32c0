"""A corpus's texts, metadata, verdicts and settings in one file, and back."""

from authclust.outputs.backup.restoring import load, restore
from authclust.outputs.backup.saving import backup

__all__ = ["backup", "load", "restore"]
