"""The head that follows where things are."""
