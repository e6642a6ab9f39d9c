"""A repository's earlier threads: storing them, finding twins, and picking the fix. No HTTP."""
