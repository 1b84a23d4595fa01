"""The rules by which the entailment head reads English under `english_rules`: turns, negation, subjects, sums."""
