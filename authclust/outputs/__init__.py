"""The files that are made from a corpus: reports, exports, backups and PAN answers."""
