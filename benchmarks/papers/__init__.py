"""One command a paper, which trains, scores and writes its tables."""
