"""The head of the ready-made readers, which takes free-form propositions."""
