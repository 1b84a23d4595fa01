"""From records to examples: a file for each public layout."""
