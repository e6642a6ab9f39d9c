"""The format of a rule, the catalog of all rules, and their conditions."""
