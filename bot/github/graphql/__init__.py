"""What is read over GraphQL: whole threads in bulk, and the reactions on comments."""
