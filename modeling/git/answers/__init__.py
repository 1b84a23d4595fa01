"""From a reading to a result: comparisons, confidence and citations."""
