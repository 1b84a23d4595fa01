"""How public data sets are scored and submitted: a record for each, which a format names in its `evaluation`.

`edgewise score` imports all of these, so none may import torch when it is loaded.
"""
