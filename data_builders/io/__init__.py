"""From bytes to records: sources, archives and tables. Nothing here knows a method."""
