"""English coreference in linear time, with no download. `ranker.py` has the steps in order."""
