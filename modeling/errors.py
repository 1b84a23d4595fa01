class InputError(ValueError):
    """An input or a setting that a reader cannot use. The message says which, and what was expected."""

    is_user_mistake = True  # The command line prints such errors without a traceback.
