"""The `belief-tracking` pipeline."""

import os
from collections.abc import Sequence

from ..common.pipeline import ReaderPipeline
from .tracking.tracker import BeliefTracker


class BeliefTrackingPipeline(ReaderPipeline):
    """Says what holds after each sentence: of a whole story when it is called, or as the story arrives by `start`."""

    def start(
        self, propositions: Sequence[str] = (), evidence: bool | None = None, slots: Sequence[str] = ()
    ) -> BeliefTracker:
        """Begin a story that arrives a sentence at a time. A model with `lookahead` refuses.

        Args:
            propositions: What to follow. More can be added later.
            evidence: Give each belief all three `probabilities`. By default, as the pipeline was made.
            slots: Statements with a gap, such as "The parcel is in ___", whose `values` the tracker follows.

        Returns:
            A tracker that has read nothing yet.
        """
        if evidence is None:
            evidence = self._forward_params.get("evidence", False)
        tracker = BeliefTracker(self.model, self.processor.head_inputs(), evidence=bool(evidence))
        tracker.add_propositions(propositions)
        tracker.add_slots(slots)
        return tracker

    def restore(self, path: str | os.PathLike[str]) -> BeliefTracker:
        """Go on with a story where `BeliefTracker.save` left it.

        Args:
            path: The saved file. If another model wrote it, the story is read again, with a warning.

        Returns:
            A tracker with the saved sentences, propositions, slots and beliefs.
        """
        return BeliefTracker.from_file(path, self.model, self.processor.head_inputs())
