"""From a file of any supported format to passages that make sense alone and can be cited."""
