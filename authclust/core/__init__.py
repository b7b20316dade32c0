"""Records, errors and progress. Nothing here imports another part of authclust."""
