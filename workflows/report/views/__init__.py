"""What each method shows on the evidence page."""
