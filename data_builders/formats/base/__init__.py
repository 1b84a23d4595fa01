"""What all formats are made of."""
