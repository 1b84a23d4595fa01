class DataError(ValueError):
    """A file that cannot be read as data. The message names the file, the place and the cause."""

    is_user_mistake = True  # The command line prints such errors without a traceback.
