import re


class DataError(ValueError):
    """A file that cannot be read as data. The message names the file, the place and the cause."""

    is_user_mistake = True  # The command line prints such errors without a traceback.


def placed(place: str, error: Exception) -> DataError:
    """Our own error with its place in front, unless it has one. Any other is a fault in the code, and is raised."""
    if not hasattr(error, "is_user_mistake"):
        raise error
    origin = re.sub(r"(, )?(line|row) \d+(, record \d+)?$", "", place)
    has_place = re.match(rf"{re.escape(origin)}(, )?(line|row) \d", str(error))
    return DataError(str(error) if has_place else f"{place}: {error}")
