"""Train the models that authclust ships. Only maintainers run this, so it is not in the wheel."""
