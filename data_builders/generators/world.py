"""What a story about people, places and objects entails so far. Truth is True, False, or None for unknown."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

Action = Literal["go", "leave", "take", "drop", "give"]


class Event(NamedTuple):
    """`targets` are the places of `go` (one of them) and `leave`, or the object, and for `give` also who gets it."""

    action: Action
    people: tuple[str, ...]
    targets: tuple[str, ...]

    @property
    def is_move(self) -> bool:
        return self.action in ("go", "leave")


@dataclass(eq=False)
class Spot:
    """Where some things are together. A later sentence may tell which place it is.

    Args:
        possible: The places that it may be, or None for any.
        excluded: The places that it is not.
    """

    possible: set[str] | None = None
    excluded: set[str] = field(default_factory=set)

    @property
    def place(self) -> str | None:
        if self.possible is None or len(self.possible) != 1:
            return None
        return next(iter(self.possible))


class World:
    """The state of a story, to which events are applied in order.

    Example:
        >>> world = World.after([Event("take", ("Ana",), ("key",)), Event("go", ("Ana",), ("barn",))])
        >>> world.place_of("key")
        'barn'
    """

    def __init__(self) -> None:
        self._spots: dict[str, Spot] = defaultdict(Spot)  # of people, and of objects that nobody holds
        self._holders: dict[str, str | None] = {}  # of the objects that have been handled

    @classmethod
    def after(cls, events: Iterable[Event]) -> Self:
        world = cls()
        for event in events:
            world.apply(event)
        return world

    def apply(self, event: Event) -> None:
        for person in event.people:
            if event.action == "go":
                self._spots[person] = Spot(possible=set(event.targets))
            elif event.action == "leave":
                self._spots[person] = Spot(excluded=set(event.targets))
            else:
                self._handle_object(person, event)

    def place_of(self, subject: str) -> str | None:
        return self.spot_of(subject).place

    def is_in(self, subject: str, place: str) -> bool | None:
        spot = self.spot_of(subject)
        is_elsewhere = spot.possible is not None and place not in spot.possible
        if is_elsewhere or place in spot.excluded:
            return False
        return True if spot.place == place else None

    def has(self, person: str, thing: str) -> bool | None:
        if thing not in self._holders:
            return None
        return self._holders[thing] == person

    def holder_of(self, thing: str) -> str | None:
        return self._holders.get(thing)

    def spot_of(self, subject: str) -> Spot:
        """An object that someone holds is wherever they are."""
        return self._spots[self.holder_of(subject) or subject]

    def _handle_object(self, person: str, event: Event) -> None:
        # The object, and whoever receives it, must be where the person is.
        for target in event.targets:
            self._merge_spots(self._spots[person], self.spot_of(target))
        thing = event.targets[0]
        self._spots[thing] = self._spots[person]
        new_holders = {"take": person, "drop": None, "give": event.targets[-1]}
        self._holders[thing] = new_holders[event.action]

    def _merge_spots(self, kept: Spot, merged: Spot) -> None:
        if kept.possible and merged.possible and kept.possible.isdisjoint(merged.possible):
            return  # The story skipped a move, so neither tells anything about the other.
        kept.excluded |= merged.excluded
        known_sets = [spot.possible for spot in (kept, merged) if spot.possible]
        possible = set.intersection(*known_sets) - kept.excluded if known_sets else set()
        kept.possible = possible or None
        merged.possible = kept.possible  # for whoever kept this spot as a record of the past
        for subject, spot in self._spots.items():
            if spot is merged:
                self._spots[subject] = kept
