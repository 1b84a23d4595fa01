"""What a story about people, places and objects entails so far. Truth is True, False, or None for unknown."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Event(NamedTuple):
    """`targets` are the places of `go` (one of them) and `leave`, or the object, and for `give` also who gets it."""

    action: Literal["go", "leave", "take", "drop", "give"]
    people: tuple[str, ...]
    targets: tuple[str, ...]


@dataclass(eq=False)
class Spot:
    """Where some things are together. A later sentence may tell which place it is."""

    possible: set[str] | None = None
    excluded: set[str] = field(default_factory=set)

    @property
    def place(self) -> str | None:
        return next(iter(self.possible)) if self.possible and len(self.possible) == 1 else None


class World:
    def __init__(self) -> None:
        self._spots: dict[str, Spot] = defaultdict(Spot)  # of people, and of objects that nobody holds
        self._holders: dict[str, str | None] = {}

    def apply(self, event: Event) -> None:
        for person in event.people:
            if event.action == "go":
                self._spots[person] = Spot(possible=set(event.targets))
            elif event.action == "leave":
                self._spots[person] = Spot(excluded=set(event.targets))
            else:
                self._handle(person, event)

    def place_of(self, thing: str) -> str | None:
        return self.spot_of(thing).place

    def is_in(self, thing: str, place: str) -> bool | None:
        spot = self.spot_of(thing)
        if place in spot.excluded or (spot.possible is not None and place not in spot.possible):
            return False
        return self.place_of(thing) == place or None

    def has(self, person: str, thing: str) -> bool | None:
        return self._holders[thing] == person if thing in self._holders else None

    def holder_of(self, thing: str) -> str | None:
        return self._holders.get(thing)

    def spot_of(self, thing: str) -> Spot:
        return self._spots[self._holders.get(thing) or thing]

    def _handle(self, person: str, event: Event) -> None:
        thing, *receivers = event.targets
        for other in (thing, *receivers):
            self._bring_together(self._spots[person], self.spot_of(other))
        self._spots[thing] = self._spots[person]
        self._holders[thing] = {"take": person, "drop": None, "give": event.targets[-1]}[event.action]

    def _bring_together(self, kept: Spot, other: Spot) -> None:
        if kept.possible and other.possible and not kept.possible & other.possible:
            return  # The story skipped a move, so neither tells anything about the other.
        known = [spot.possible for spot in (kept, other) if spot.possible]
        kept.excluded |= other.excluded
        kept.possible = (set.intersection(*known) - kept.excluded or None) if known else None
        other.possible = kept.possible
        self._spots.update({thing: kept for thing, spot in self._spots.items() if spot is other})
