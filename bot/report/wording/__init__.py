"""What the reporter's wording says of a report that shows no error."""
