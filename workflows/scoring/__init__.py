"""From predictions to scores: of all examples, by a column, of each example, and against another system's.

`edgewise score` imports all of these, so none may import torch when it is loaded.
"""
