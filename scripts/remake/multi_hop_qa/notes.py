"""Made-up working notes and questions on them, since the public data is all Wikipedia.

Notes are short, and come titled by their subject, under a heading that says little, or with no title.
"""

import random
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Example = dict[str, Any]

_FIRST_NAMES = "Ada Bram Chiara Dmitri Elif Farid Greta Hugo Imani Jonas Keiko Lars Mina Noor Omar Priya Sven".split()
_LAST_NAMES = "Abara Berg Costa Dunne Eze Fischer Haddad Ito Kovac Lindqvist Moreau Novak Okafor Rossi Tan".split()
_CODE_NAMES = "Alder Basalt Comet Dune Ember Fjord Garnet Heron Iris Juniper Kestrel Lumen Maple Nimbus Onyx".split()
_MONTHS = "January February March April May June July August September October November December".split()
_SERVICES = "billing search login backup payroll export mail reporting checkout inventory booking upload".split()
_DEVICES = "boiler printer router dishwasher projector freezer van scanner alarm kiln lift generator".split()
_VALUES = {
    "person": [f"{first} {last}" for first in _FIRST_NAMES for last in _LAST_NAMES],
    "project": [*_CODE_NAMES, *(f"Project {name}" for name in _CODE_NAMES)],
    "firm": [f"{name} {kind}" for name in _LAST_NAMES for kind in ("Systems", "Logistics", "Labs", "Supplies")],
    "service": [f"the {name} service" for name in _SERVICES],
    "device": [f"the {name}" for name in _DEVICES],
    "city": "Aarhus Bergen Cork Dresden Ghent Graz Leeds Lyon Malmo Nairobi Osaka Quito Tartu Turin Utrecht".split(),
    "date": [f"{day} {month}" for day in range(1, 29) for month in _MONTHS],
    "year": [str(year) for year in range(1985, 2025)],
    "money": [f"{amount:,} {unit}" for amount in range(500, 90_000, 750) for unit in ("euros", "dollars")],
    "count": [str(count) for count in range(3, 240)],
    "language": "Python Go Rust Java Kotlin Ruby Elixir TypeScript".split(),
    "room": ["the basement", "the attic", "the garage", "the annex", "the kitchen", "the loading bay", "room 12"],
    "weekday": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(),
}
_HEADINGS = "Notes|Meeting notes|Overview|Background|Status|Details|Weekly update|Misc|Contacts|Decisions".split("|")
_ASIDES = [
    "Nothing else has changed since the last review.",
    "See the shared folder for details.",
    "This needs another look next quarter.",
    "We agreed to keep this page short.",
    "Ask in the group chat if anything is unclear.",
    "The figures were checked twice.",
]


class Relation(NamedTuple):
    """Templates, with bars between alternatives. `{s}` is the subject, and `{o}` the object."""

    subject_kind: str
    object_kind: str
    statements: str
    questions: str
    check: str  # a yes/no question
    descriptions: str = ""  # of the object, for use inside a longer question


_RELATIONS = [
    Relation("project", "person", "{s} is led by {o}.|{o} runs {s}.|{o} took over {s} last spring.",
             "Who leads {s}?|Who is in charge of {s}?", "Does {o} lead {s}?",
             "the lead of {s}|the person who runs {s}"),
    Relation("project", "date", "{s} is due on {o}.|{s} has to ship by {o}.",
             "When is {s} due?|What is the deadline for {s}?", "Is {s} due on {o}?"),
    Relation("project", "money", "{s} has a budget of {o}.|We set aside {o} for {s}.",
             "What is the budget of {s}?|How much money does {s} have?", "Is the budget of {s} {o}?"),
    Relation("project", "firm", "{s} is paid for by {o}.|{o} commissioned {s}.",
             "Who pays for {s}?|Which client ordered {s}?", "Does {o} pay for {s}?",
             "the client behind {s}|the company that pays for {s}"),
    Relation("project", "service", "{s} depends on {o}.|{s} is built on top of {o}.",
             "What does {s} depend on?|Which service does {s} need?", "Does {s} depend on {o}?",
             "the service that {s} depends on"),
    Relation("person", "city", "{s} lives in {o}.|{s} moved to {o} two years ago.|{s} works from home in {o}.",
             "Where does {s} live?|Which city is {s} based in?", "Does {s} live in {o}?"),
    Relation("person", "person", "{s} reports to {o}.|{s} is managed by {o}.",
             "Who does {s} report to?|Who is the manager of {s}?", "Does {s} report to {o}?",
             "the manager of {s}|{s}'s boss"),
    Relation("person", "year", "{s} joined us in {o}.|{s} was hired in {o}.",
             "When did {s} join?|In which year was {s} hired?", "Did {s} join in {o}?"),
    Relation("person", "firm", "{s} used to work at {o}.|{s} came to us from {o}.",
             "Where did {s} work before?", "Did {s} work at {o}?", "the former employer of {s}"),
    Relation("firm", "city", "{s} is based in {o}.|{s} has its head office in {o}.",
             "Where is {s} based?|In which city is {s}?", "Is {s} based in {o}?"),
    Relation("firm", "person", "{s} was founded by {o}.|{o} started {s} in a shed.",
             "Who founded {s}?", "Was {s} founded by {o}?", "the founder of {s}"),
    Relation("firm", "count", "{s} employs {o} people.|{s} has a staff of {o}.",
             "How many people work at {s}?|How many employees does {s} have?", "Does {s} employ {o} people?"),
    Relation("service", "person", "{s} is maintained by {o}.|{o} is on call for {s}.",
             "Who looks after {s}?|Who should I call about {s}?", "Is {o} responsible for {s}?",
             "the maintainer of {s}|the engineer responsible for {s}"),
    Relation("service", "language", "{s} is written in {o}.|We rewrote {s} in {o}.",
             "What language is {s} written in?", "Is {s} written in {o}?"),
    Relation("service", "weekday", "{s} is restarted every {o}.|{s} goes down for maintenance each {o}.",
             "On which day is {s} restarted?|When is {s} offline?", "Is {s} restarted on {o}?"),
    Relation("device", "firm", "{s} was supplied by {o}.|We bought {s} from {o}.",
             "Who supplied {s}?|Where did we buy {s}?", "Did {s} come from {o}?",
             "the supplier of {s}|the company that sold us {s}"),
    Relation("device", "room", "{s} is kept in {o}.|You will find {s} in {o}.",
             "Where is {s}?|Where do we keep {s}?", "Is {s} in {o}?"),
    Relation("device", "money", "{s} cost {o}.|We paid {o} for {s}.",
             "How much did {s} cost?|What was the price of {s}?", "Did {s} cost {o}?"),
]  # fmt: skip
_SUBJECT_KINDS = sorted({relation.subject_kind for relation in _RELATIONS})
_HOP_SHARES = {1: 0.5, 2: 0.32, 3: 0.13, 4: 0.05}
_YES_NO_SHARE = 0.15


class Fact(NamedTuple):
    subject: str
    relation: Relation
    object: str


@dataclass
class _World:
    """Hands out each value once, so that no two notes speak of the same thing by accident."""

    rng: random.Random
    used: set[str] = field(default_factory=set)

    def new(self, kind: str) -> str:
        unused = [value for value in _VALUES[kind] if value not in self.used]
        value = self.rng.choice(unused or _VALUES[kind])
        self.used.update([value, f"Project {value}", value.removeprefix("Project ")])
        return value

    def fact(self, subject: str, relation: Relation) -> Fact:
        return Fact(subject, relation, self.new(relation.object_kind))

    def say(self, templates: str, subject: str, value: str = "") -> str:
        return self.rng.choice(templates.split("|")).format(s=subject, o=value)


def make_example(seed: int, is_answerable: bool = True) -> Example:
    """A question of one to four hops. An unanswerable one lacks the last fact, though not its subject's note."""
    rng = random.Random(seed)
    world = _World(rng)
    num_hops = rng.choices(list(_HOP_SHARES), list(_HOP_SHARES.values()))[0]
    chain = _chain(world, num_hops)
    question, answer = _question(world, chain, may_be_yes_no=is_answerable)

    style = rng.choice(["subject", "heading", "untitled"])
    notes = []
    for fact in chain:
        is_stated = is_answerable or fact is not chain[-1]
        notes.append(_note(world, fact, style, is_stated) | {"is_supporting": is_stated})
    for _ in range(rng.choice([0, 2, 4, 6, 7])):
        relation = rng.choice([rng.choice(chain).relation, rng.choice(_RELATIONS)])
        notes.append(_note(world, world.fact(world.new(relation.subject_kind), relation), style, is_stated=True))
    rng.shuffle(notes)

    facts = []
    for index, note in enumerate(notes):
        position = note.pop("position")
        if note.setdefault("is_supporting", False):
            facts.append({"paragraph": index, "sent_id": position})
    return {
        "id": f"notes-{seed}",
        "source": "notes",
        "question": question,
        "context": notes,
        "answer": answer if is_answerable else "",
        "is_impossible": not is_answerable,
        "supporting_facts": facts,
    }


def _chain(world: _World, num_hops: int) -> list[Fact]:
    kind = world.rng.choice(_SUBJECT_KINDS)
    subject = world.new(kind)
    chain = []
    for hop in range(num_hops):
        relations = [relation for relation in _RELATIONS if relation.subject_kind == kind]
        if hop < num_hops - 1:
            relations = [relation for relation in relations if relation.descriptions]
        fact = world.fact(subject, world.rng.choice(relations))
        chain.append(fact)
        subject = fact.object
        kind = fact.relation.object_kind
    return chain


def _question(world: _World, chain: list[Fact], may_be_yes_no: bool) -> tuple[str, str]:
    described = chain[0].subject
    for fact in chain[:-1]:
        described = world.say(fact.relation.descriptions, described)
    last = chain[-1]
    if not may_be_yes_no or world.rng.random() > _YES_NO_SHARE:
        return world.say(last.relation.questions, described), last.object
    if world.rng.random() < 0.5:
        return world.say(last.relation.check, described, last.object), "yes"
    return world.say(last.relation.check, described, world.new(last.relation.object_kind)), "no"


def _note(world: _World, fact: Fact, style: str, is_stated: bool) -> dict[str, Any]:
    """A note on the fact's subject. `position` is the sentence that states the fact."""
    rng = world.rng
    kind = fact.relation.subject_kind
    others = [relation for relation in _RELATIONS if relation.subject_kind == kind and relation != fact.relation]
    facts = [world.fact(fact.subject, relation) for relation in rng.sample(others, rng.randint(1 - is_stated, 2))]
    position = rng.randint(0, len(facts))
    if is_stated:
        facts.insert(position, fact)

    sentences: list[str] = []
    for stated in facts:
        template = rng.choice(stated.relation.statements.split("|"))
        subject_is_known = bool(sentences) or style == "subject"
        name = stated.subject
        if subject_is_known and template.startswith("{s}") and rng.random() < 0.5:
            name = stated.subject.split()[0] if kind == "person" else "it"
        sentences.append(_capitalised(template.format(s=name, o=stated.object)))
    sentences += rng.sample(_ASIDES, rng.randint(0, 1))

    titles = {"subject": _capitalised(fact.subject.removeprefix("the ")), "heading": rng.choice(_HEADINGS)}
    return {"title": titles.get(style), "text": sentences, "position": position}


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
