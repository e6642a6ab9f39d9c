"""What the evaluation and the fitting scripts share: the real issues, and the verdicts on them."""
