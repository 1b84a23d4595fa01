"""Cards, and uploads to the Hub."""
