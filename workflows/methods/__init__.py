"""A record for each method."""
