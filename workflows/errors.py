class UsageError(ValueError):
    """A command that cannot be carried out as given. The message says what to do."""

    is_user_mistake = True  # The command line prints such errors without a traceback.
