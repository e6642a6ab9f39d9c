"""A language model as reviewer: it chooses among our candidates, and writes nothing that anyone reads."""
