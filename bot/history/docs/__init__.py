"""A repository's own docs: cut into sections, indexed beside its threads, and searched."""
