"""Made-up stories."""
