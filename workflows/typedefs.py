"""Names for the plain data that the workflows pass around."""

from collections.abc import Iterator
from typing import Any

Example = dict[str, Any]  # a row of a built dataset
Result = dict[str, Any]  # what a pipeline returns for one example
Predictions = Iterator[tuple[Example, Result]]
Scores = dict[str, float]
