"""Our own heads on HotpotQA's distractor setting, with GIT and with no graph, beside a baseline of word overlap.

That baseline takes the two paragraphs that cover most of the question, cites their first sentences, and answers with
the better one's title.
"""

import time

from benchmarks.data_files import dev_sample
from benchmarks.runs import evaluated, parser, print_row, trained
from edgewise.data_builders import build_dataset
from edgewise.modeling.git.graph.paragraphs import subject_of
from edgewise.modeling.git.selection.titles import TitleHopScorer
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.typedefs import Predictions

NUM_HOPS = 2


def by_word_overlap(file: str) -> Predictions:
    for row in build_dataset("git", file):
        coverage = TitleHopScorer.features_of(row).coverage.sum(1)
        best_first = coverage.argsort()[::-1]
        chosen = best_first[:NUM_HOPS].tolist()
        facts = [{"title": row["context"][index]["title"], "paragraph": index, "sent_id": 0} for index in chosen]
        answer = subject_of(facts[0]["title"])
        yield row, {"answer": answer, "supporting_facts": facts, "paragraphs": chosen}


def main() -> None:
    flags = parser(__doc__, bf16=True)
    flags.add_argument("--graphs", nargs="+", default=["git", "none"], help="values of the config's graph")
    flags.add_argument("--questions", type=int, default=1500, help="to train on")
    flags.add_argument("--dev_step", type=int, default=1, help="to score, take one question in so many")
    args = flags.parse_args()
    precision = ["--bf16"] if args.bf16 else []
    training_flags = ["--train_file", args.data / "hotpotqa/train.json.gz", "--max_train_samples", args.questions]
    training_flags += ["--validation_fraction", 0, *precision]
    dev_file = dev_sample(args, args.dev_step)
    print_row({"word overlap": METHODS["git"].score(by_word_overlap(str(dev_file)))})

    for graph in args.graphs:
        folder = args.output_dir / f"hotpotqa-{args.questions}-{graph}"
        start = time.process_time()
        trained(folder, "git-direct-heads-cpu.yaml", *training_flags, "--config_overrides", f"graph={graph}")
        seconds = round(time.process_time() - start)
        scores = evaluated(folder, dev_file.stem, dev_file, *precision)
        print_row({"graph": graph, "training_cpu_seconds": seconds, **scores})


if __name__ == "__main__":
    main()
