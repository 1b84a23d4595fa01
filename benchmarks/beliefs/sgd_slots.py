"""Slots of Schema-Guided Dialogue's unseen services, beside simple baselines and an extractive SQuAD reader.

After each user turn, every slot of the dialogue's services is scored. F1 is over the slots that have a gold or a
predicted value, and joint goal accuracy is the share of turns at which all are right. A value is right if it equals one
of the gold forms, without case, articles or punctuation, and with number words as digits. A yes-or-no slot is not asked
and counts as missed, as does "dontcare", since no words of the dialogue spell either.
"""

import json
import random
import re
import tarfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from benchmarks.beliefs.prose import load_pipeline
from benchmarks.runs import parser, print_row
from edgewise.data_builders.formats.beliefs.sgd import UNSPOKEN_VALUES, DialogueTurn, SlotName, dialogue_turns
from edgewise.modeling.breakpoint.slots.candidates import candidates_for, find_candidates

READERS = ["none", "last-candidate", "squad", "belief-tracking"]
SQUAD_READER = "deepset/roberta-base-squad2"
# These are of the train split, and no reader is trained on them.
VALIDATION_SERVICES = {"Buses_2", "Homes_1", "Hotels_1", "Music_1", "Services_3"}
MAX_ANSWER_TOKENS = 12
NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()


class Dialogue(NamedTuple):
    """Its turns, and the description of each slot that is asked."""

    turns: list[DialogueTurn]
    descriptions: dict[SlotName, str]

    @property
    def slots(self) -> list[str]:
        return [f"The {description} is ___" for description in self.descriptions.values()]


Value = tuple[str | None, float]  # with its score
Reader = Callable[[Dialogue], list[list[Value]]]  # For each user turn, each slot's value.


def read_split(data: Path, split: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The dialogues, and each service's schema."""
    with tarfile.open(data / f"sgd/{split}.tar.gz") as archive:
        files = {Path(member.name).name: archive.extractfile(member) for member in archive if member.isfile()}
        contents = {name: json.load(file) for name, file in files.items() if file}
    schemas = {service["service_name"]: service for service in contents.pop("schema.json")}
    return [dialogue for name in sorted(contents) for dialogue in contents[name]], schemas


def sample_dialogues(data: Path, split: str, limit: int | None) -> list[Dialogue]:
    """A seeded sample of the dialogues whose services are all absent from the readers' training."""
    records, schemas = read_split(data, "train")
    unseen_services = VALIDATION_SERVICES
    if split == "dev":
        seen_services = set(schemas)
        records, schemas = read_split(data, "dev")
        unseen_services = set(schemas) - seen_services
    records = [record for record in records if unseen_services.issuperset(record["services"])]
    random.Random(0).shuffle(records)
    return [as_dialogue(record, schemas) for record in records[:limit]]


def as_dialogue(record: dict[str, Any], schemas: dict[str, Any]) -> Dialogue:
    """Only a slot that some intent takes can be in a state."""
    descriptions = {}
    for service in record["services"]:
        intents = schemas[service]["intents"]
        taken = {name for intent in intents for name in [*intent["required_slots"], *intent["optional_slots"]]}
        for slot in schemas[service]["slots"]:
            if slot["name"] in taken and "True" not in slot["possible_values"]:
                description = re.sub(r"^the ", "", slot["description"][0].lower() + slot["description"][1:])
                descriptions[service, slot["name"]] = description.rstrip(". ")
    return Dialogue(dialogue_turns(record), descriptions)


def always_none(dialogue: Dialogue) -> list[list[Value]]:
    return [[(None, 1.0)] * len(dialogue.slots) for turn in dialogue.turns if turn.is_users]


def last_candidate(dialogue: Dialogue) -> list[list[Value]]:
    """Our candidates with no model: the user's latest date, time, number or name that is of the slot's kind."""
    rows: list[list[Value]] = [[(None, 1.0)] * len(dialogue.slots)]
    for turn in dialogue.turns:
        if turn.is_users:
            candidates = [each for each in find_candidates(turn.row.partition(": ")[2]) if each.kind != "phrase"]
            values = [candidates_for(slot, candidates) for slot in dialogue.slots]
            rows.append([(new[-1], 1.0) if new else old for new, old in zip(values, rows[-1], strict=True)])
    return rows[1:]


def squad_reader() -> Reader:
    """It is asked "What is the …?" about the dialogue so far, and may find no answer."""
    tokenizer = AutoTokenizer.from_pretrained(SQUAD_READER, truncation_side="left")
    model = AutoModelForQuestionAnswering.from_pretrained(SQUAD_READER, dtype=torch.float32)

    @torch.no_grad()
    def answer(description: str, context: str) -> Value:
        inputs = tokenizer(f"What is the {description}?", context, truncation="only_second", return_tensors="pt")
        outputs = model(**inputs)
        is_context = torch.tensor([part == 1 for part in inputs.sequence_ids()])
        starts, ends = outputs.start_logits[0].float().softmax(-1), outputs.end_logits[0].float().softmax(-1)
        spans = torch.outer(starts * is_context, ends * is_context).triu().tril(MAX_ANSWER_TOKENS)
        if spans.max() < starts[0] * ends[0]:
            return None, float(starts[0] * ends[0])
        first, last = divmod(int(spans.argmax()), len(spans))
        return context[inputs.token_to_chars(first).start : inputs.token_to_chars(last).end], float(spans.max())

    def read(dialogue: Dialogue) -> list[list[Value]]:
        rows = [turn.row for turn in dialogue.turns]
        contexts = [" ".join(rows[: index + 1]) for index, turn in enumerate(dialogue.turns) if turn.is_users]
        return [[answer(each, context) for each in dialogue.descriptions.values()] for context in contexts]

    return read


def pipeline_reader(name: str) -> Reader:
    track = load_pipeline(name)

    def read(dialogue: Dialogue) -> list[list[Value]]:
        result = track({"story": [turn.row for turn in dialogue.turns], "slots": dialogue.slots})
        rows = [row for row, turn in zip(result["slots"], dialogue.turns, strict=True) if turn.is_users]
        return [[(each["value"], each["score"]) for each in row] for row in rows]

    return read


def load_reader(name: str) -> Reader:
    if name == "squad":
        return squad_reader()
    simple_readers: dict[str, Reader] = {"none": always_none, "last-candidate": last_candidate}
    return simple_readers.get(name) or pipeline_reader(name)


def normalized(value: str) -> str:
    words = [word for word in re.findall(r"\w+", value.lower()) if word not in ("a", "an", "the")]
    return " ".join(str(NUMBER_WORDS.index(word)) if word in NUMBER_WORDS else word for word in words)


def scores(dialogues: Sequence[Dialogue], predictions: Sequence[list[list[Value]]]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    total_score = 0.0
    for dialogue, rows in zip(dialogues, predictions, strict=True):
        states = [turn.state for turn in dialogue.turns if turn.is_users]
        for state, row in zip(states, rows, strict=True):
            values = {name: each for name, each in zip(dialogue.descriptions, row, strict=True) if each[0] is not None}
            right = sum(
                normalized(str(value)) in map(normalized, state.get(name, [])) for name, (value, _) in values.items()
            )
            spoken = sum(forms[0] not in UNSPOKEN_VALUES for forms in state.values())
            counts.update(turns=1, gold=len(state), spoken=spoken, predicted=len(values), right=right)
            counts["joint"] += right == len(state) == len(values)
            total_score += sum(score for _, score in values.values())
    measures = {
        "f1": 2 * counts["right"] / (counts["gold"] + counts["predicted"]),
        "precision": counts["right"] / max(1, counts["predicted"]),
        "recall": counts["right"] / counts["gold"],
        "joint_goal_accuracy": counts["joint"] / counts["turns"],
        "mean_score_of_values": total_score / max(1, counts["predicted"]),
        "share_of_gold_spoken": counts["spoken"] / counts["gold"],
    }
    return {"user_turns": counts["turns"]} | {name: round(value, 3) for name, value in measures.items()}


def main() -> None:
    flags = parser(__doc__, bf16=True)
    flags.add_argument("--readers", nargs="+", default=READERS, help="baselines, names or checkpoints")
    flags.add_argument("--split", choices=["validation", "dev"], default="dev", help="settings come from the first")
    flags.add_argument("--dialogues", type=int, help="score a seeded sample of this many")
    args = flags.parse_args()

    dialogues = sample_dialogues(args.data, args.split, args.dialogues)
    for name in args.readers:
        read = load_reader(name)
        start = time.process_time()
        with torch.autocast("cpu", torch.bfloat16, enabled=args.bf16):
            predictions = [read(dialogue) for dialogue in dialogues]
        cost = {"cpu_seconds": round(time.process_time() - start)}
        print_row({"reader": name, "dialogues": len(dialogues)} | scores(dialogues, predictions) | cost)


if __name__ == "__main__":
    main()
