"""Default fine-tuning of each ready-made reader on 200 examples of a new kind: what it gains, and what it keeps.

| Reader | New kind | Old score | Declining |
|---|---|---|---|
| multi-hop-qa | COVID-QA, on a few sentences of a paper | HotpotQA's dev | SQuAD 2.0's unanswerable questions |
| belief-tracking | The slots of Schema-Guided Dialogue | The prose texts | Their beliefs that are unknown |
| cloze | Questions for those slots | LAMBADA | SQuAD 2.0's unanswerable questions |

COVID-QA is divided by paper. Dialogues are trained on from the train split, and scored from the dev split.
`--split validation` scores other examples than the reported ones, and is for choosing settings, with further flags of
`edgewise train` in `--flags`. A change's standard error is from a paired bootstrap over the scored examples.
"""

import gzip
import json
import random
import statistics
import tarfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from transformers import pipeline

from benchmarks.data_files import hotpotqa_dev
from benchmarks.runs import parser, print_row
from edgewise.data_builders import build_dataset
from edgewise.modeling import ready_made_path
from edgewise.modeling.breakpoint.configuration_breakpoint import UNKNOWN
from edgewise.modeling.text.sentences import sentence_spans
from edgewise.workflows import train
from edgewise.workflows.arguments import parse_overrides
from edgewise.workflows.methods.registry import METHODS

Example = dict[str, Any]
Prediction = tuple[Example, dict[str, Any]]
Item = TypeVar("Item")

NUM_TRAINING_EXAMPLES = 200
NUM_RESAMPLES = 200
MAX_ANSWER_WORDS = 20
MAX_CONTEXT_WORDS = 100
NUM_TURNS = 5
NUM_SLOTS = 2  # In each dialogue, beside one that it never mentions.


class Sets(NamedTuple):
    train: list[Example]
    new: list[Example]
    old: list[Example]
    unanswerable: list[Example]


def shuffled(items: Sequence[Item]) -> list[Item]:
    return random.Random(0).sample(items, len(items))


def part(items: Sequence[Item], split: str, count: int) -> list[Item]:
    """A sample from the first third for validation, and from the rest for the test."""
    mixed = shuffled(items)
    boundary = len(mixed) // 3
    return (mixed[:boundary] if split == "validation" else mixed[boundary:])[:count]


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def covid_questions(paper: Example) -> Iterator[Example]:
    """Each question on the sentence with its answer, and one sentence to either side."""
    text = paper["context"]
    spans = sentence_spans(text)
    for question in paper["qas"]:
        answer = question["answers"][0]["text"].strip()
        holding = [index for index, (start, end) in enumerate(spans) if answer in text[start:end]]
        if not holding or len(answer.split()) > MAX_ANSWER_WORDS:
            continue
        index = min(holding, key=lambda index: abs(spans[index][0] - question["answers"][0]["answer_start"]))
        first = max(0, index - 1)
        sentences = [" ".join(text[start:end].split()) for start, end in spans[first : index + 2]]
        if len(" ".join(sentences).split()) <= MAX_CONTEXT_WORDS:
            yield {
                "question": question["question"].strip(),
                "context": [{"title": None, "text": sentences}],
                "answer": " ".join(answer.split()),
                "supporting_facts": [{"paragraph": 0, "sent_id": index - first}],
            }


def unanswerable_squad_questions(data: Path) -> list[Example]:
    """On short paragraphs, and without the first four articles, to which the multi-hop reader's score was fitted."""
    questions = []
    for article in read_json(data / "squad2/dev.json.gz")["data"][4:]:
        for paragraph in article["paragraphs"]:
            if len(paragraph["context"].split()) <= MAX_CONTEXT_WORDS:
                for question in paragraph["qas"]:
                    if question["is_impossible"]:
                        questions.append({"question": question["question"], "context": [paragraph["context"]]})
    return questions


def multi_hop_sets(data: Path, split: str, scale: float) -> Sets:
    articles = read_json(data / "covidqa/200423_covidQA.json.gz")["data"]
    papers = shuffled([article["paragraphs"][0] for article in articles])
    training_papers, other_papers = papers[: len(papers) // 2], papers[len(papers) // 2 :]
    training = [question for paper in training_papers for question in covid_questions(paper)]
    new = [question for paper in part(other_papers, split, len(papers)) for question in covid_questions(paper)]
    return Sets(
        train=shuffled(training)[:NUM_TRAINING_EXAMPLES],
        new=shuffled(new)[: round(100 * scale)],
        old=part(hotpotqa_dev(data), split, round(80 * scale)),
        unanswerable=part(unanswerable_squad_questions(data), split, round(80 * scale)),
    )


class Dialogue(NamedTuple):
    """The first turns of a dialogue. Slots are those of its first service whose values are free text."""

    turns: list[str]
    states: list[dict[str, list[str]]]  # After each turn, each slot's value in all of its spellings.
    descriptions: dict[str, str]

    def said_values(self) -> dict[str, str]:
        """The slots' last values, where the turns spell them."""
        text = " ".join(self.turns)
        last_values = {slot: values[0] for slot, values in self.states[-1].items()}
        return {slot: value for slot, value in last_values.items() if slot in self.descriptions and value in text}


def read_dialogues(archive_file: Path) -> list[Dialogue]:
    files = {}
    with tarfile.open(archive_file) as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                files[Path(member.name).name] = json.load(stream)
    descriptions = {}
    for service in files.pop("schema.json"):
        slots = [slot for slot in service["slots"] if not slot["is_categorical"]]
        descriptions[service["service_name"]] = {slot["name"]: slot["description"].lower() for slot in slots}

    dialogues = []
    for record in (record for name in sorted(files) for record in files[name]):
        service = record["turns"][0]["frames"][0]["service"]
        turns, states, state = [], [], {}
        for turn in record["turns"][:NUM_TURNS]:
            for frame in turn["frames"]:
                if frame["service"] == service and "state" in frame:
                    state = frame["state"]["slot_values"]
            turns.append(f"{'Customer' if turn['speaker'] == 'USER' else 'Agent'}: {turn['utterance']}")
            states.append(state)
        dialogues.append(Dialogue(turns, states, descriptions[service]))
    return [dialogue for dialogue in dialogues if dialogue.said_values()]


def slot_stories(dialogues: list[Dialogue]) -> Iterator[Example]:
    """A slot's proposition names its value or another dialogue's, and is unknown until the customer has chosen."""
    rng = random.Random(0)
    known_values: dict[str, list[str]] = {}
    for dialogue in dialogues:
        for slot, value in dialogue.said_values().items():
            known_values.setdefault(slot, []).append(value)

    for dialogue in dialogues:
        said = dialogue.said_values()
        unsaid = [slot for slot in dialogue.descriptions if slot in known_values and slot not in dialogue.states[-1]]
        slots = rng.sample(list(said), min(NUM_SLOTS, len(said))) + rng.sample(unsaid, min(1, len(unsaid)))
        values = [
            said[slot] if slot in said and rng.random() < 0.6 else rng.choice(known_values[slot]) for slot in slots
        ]
        claims = list(zip(slots, values, strict=True))
        labels = []
        for state in dialogue.states:
            labels.append([str(value in state[slot]).lower() if slot in state else "unknown" for slot, value in claims])
        propositions = [f"The {dialogue.descriptions[slot]} is {value}" for slot, value in claims]
        yield {"story": dialogue.turns, "propositions": propositions, "labels": labels}


def slot_questions(dialogues: list[Dialogue]) -> Iterator[Example]:
    rng = random.Random(0)
    for dialogue in dialogues:
        slot, value = rng.choice(list(dialogue.said_values().items()))
        query = f"What is the {dialogue.descriptions[slot]}?"
        yield {"context": "\n".join(dialogue.turns), "query": query, "answer": value}


def belief_sets(data: Path, split: str, scale: float) -> Sets:
    training = shuffled(read_dialogues(data / "sgd/train.tar.gz"))[:NUM_TRAINING_EXAMPLES]
    new = part(read_dialogues(data / "sgd/dev.tar.gz"), split, round(100 * scale))
    # The prose texts are too few to divide, so other texts choose the settings.
    old_file = data / ("real-beliefs/dev.jsonl" if split == "validation" else "prose-beliefs/dev.jsonl")
    texts = [json.loads(line) for line in old_file.read_text("utf-8").splitlines()]
    old = [{name: text[name] for name in ("story", "propositions", "labels")} for text in texts]
    return Sets(list(slot_stories(training)), list(slot_stories(new)), old[: round(24 * scale)], [])


def cloze_sets(data: Path, split: str, scale: float) -> Sets:
    training = shuffled(read_dialogues(data / "sgd/train.tar.gz"))[:NUM_TRAINING_EXAMPLES]
    new = part(read_dialogues(data / "sgd/dev.tar.gz"), split, round(150 * scale))
    passages = gzip.decompress((data / "lambada/lambada_test.jsonl.gz").read_bytes()).splitlines()
    return Sets(
        train=list(slot_questions(training)),
        new=list(slot_questions(new)),
        old=[json.loads(line) for line in part(passages, split, round(200 * scale))],
        unanswerable=part(unanswerable_squad_questions(data), split, round(100 * scale)),
    )


READERS = {
    "multi-hop-qa": (multi_hop_sets, "f1", "joint_f1"),
    "belief-tracking": (belief_sets, "proposition_macro_f1", "proposition_macro_f1"),
    "cloze": (cloze_sets, "accuracy", "accuracy"),
}


def read_sets(task: str, model: str, sets: Sets, results_file: Path) -> dict[str, list[Prediction]]:
    """Each scored row with its result, which is kept in the file. Where there is an answer, the reader guesses."""
    read = pipeline(task, model=model, batch_size=4)
    results = json.loads(results_file.read_text("utf-8")) if results_file.exists() else {}
    predictions = {}
    for name in ("new", "old", "unanswerable"):
        if examples := getattr(sets, name):
            built = build_dataset(read.model.config.method, examples, config=read.model.config)
            rows = sorted(built, key=lambda row: row["length"])
            is_guessing = name != "unanswerable" and task != "belief-tracking"
            if name not in results:
                results[name] = read(rows, **({"handle_impossible_answer": False} if is_guessing else {}))
            predictions[name] = list(zip(rows, results[name], strict=True))
    results_file.write_text(json.dumps(results), encoding="utf-8")
    return predictions


def share_declined(predictions: list[Prediction]) -> float:
    return statistics.fmean(result["answer"] == "" for _, result in predictions)


def share_left_unknown(predictions: list[Prediction]) -> float:
    """Of the beliefs that are unknown. A tracker has no other way to decline."""
    outcomes = []
    for row, result in predictions:
        for codes, beliefs in zip(row["stories"][0]["labels"], result["beliefs"], strict=True):
            for code, belief in zip(codes, beliefs, strict=True):
                if code == UNKNOWN:
                    outcomes.append(belief["label"] == "unknown")
    return statistics.fmean(outcomes)


def compare(
    measure: Callable[[list[Prediction]], float], before: list[Prediction], after: list[Prediction]
) -> dict[str, float]:
    rng = random.Random(0)
    changes = []
    for _ in range(NUM_RESAMPLES):
        indices = rng.choices(range(len(before)), k=len(before))
        changes.append(measure([after[index] for index in indices]) - measure([before[index] for index in indices]))
    figures = {"before": measure(before), "after": measure(after), "standard_error": statistics.stdev(changes)}
    return {"examples": len(before)} | {name: round(value, 3) for name, value in figures.items()}


def measure_reader(task: str, args: Namespace) -> dict[str, Any]:
    make_sets, new_score, old_score = READERS[task]
    sets = make_sets(args.data, args.split, args.scale)
    folder = args.output_dir / f"fine-tuned-{task}{args.flags and '-'}{args.flags}"
    row: dict[str, Any] = {"reader": task, "flags": args.flags, "training_examples": len(sets.train)}
    if not (folder / "config.json").exists():
        start = time.process_time()
        flags = parse_overrides(args.flags or None)
        train(model_name_or_path=task, train_dataset=sets.train, output_dir=folder, **flags)
        row["cpu_seconds"] = round(time.process_time() - start)
    row["megabytes"] = round(sum(path.stat().st_size for path in folder.rglob("*")) / 1e6, 1)

    sample = f"{args.split}-{args.scale}.json"
    before = read_sets(task, str(ready_made_path(task)), sets, args.output_dir / f"{task}-{sample}")
    after = read_sets(task, str(folder), sets, args.output_dir / f"{folder.name}-{sample}")
    method = next(method for method in METHODS.values() if method.config_class.task == task)

    def score(name: str, predictions: list[Prediction]) -> float:
        return method.score(iter(predictions))[name]

    row[f"new {new_score}"] = compare(partial(score, new_score), before["new"], after["new"])
    row[f"old {old_score}"] = compare(partial(score, old_score), before["old"], after["old"])
    if sets.unanswerable:
        row["declined"] = compare(share_declined, before["unanswerable"], after["unanswerable"])
    else:
        row["left unknown"] = compare(share_left_unknown, before["old"], after["old"])
    return row


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("readers", nargs="*", metavar="READER", help=f"of {', '.join(READERS)}; all by default")
    flags.add_argument("--split", choices=["validation", "test"], default="test")
    flags.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of scored examples")
    flags.add_argument("--flags", default="", metavar="A=1,B=2", help="in place of the defaults")
    args = flags.parse_args()
    args.output_dir.mkdir(parents=True, exist_ok=True)
    for task in args.readers or READERS:
        print_row(measure_reader(task, args))


if __name__ == "__main__":
    main()
