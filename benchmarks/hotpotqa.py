"""GIT on the HotpotQA sample, with chosen and with gold paragraphs, beside a baseline of word overlap.

The baseline takes the two paragraphs that cover most of the question, cites their first sentences, and answers with
the better one's title.
"""

import json

from runs import evaluated, parser, trained

from edgewise.data_builders import build_dataset
from edgewise.modeling.git.git_selection_features import selection_features
from edgewise.modeling.git.structure_git import subject_of
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.typedefs import Predictions


def by_word_overlap(file: str) -> Predictions:
    for row in build_dataset("git", file):
        chosen = selection_features(row).coverage.sum(1).argsort()[::-1][:2].tolist()
        facts = [{"title": row["context"][index]["title"], "paragraph": index, "sent_id": 0} for index in chosen]
        yield row, {"answer": subject_of(facts[0]["title"]), "supporting_facts": facts, "paragraphs": chosen}


def main() -> None:
    given = parser(__doc__).parse_args()
    folder, dev_file = given.output_dir / "git", str(given.data / "hotpotqa/dev.json.gz")
    print(json.dumps({"word overlap": METHODS["git"].score(by_word_overlap(dev_file))}), flush=True)
    validation = trained(folder, "git-hotpotqa-cpu.yaml", "--train_file", given.data / "hotpotqa/train.json.gz")
    print(json.dumps({"validation": validation, "dev": evaluated(folder, "dev", dev_file)}), flush=True)
    print(
        json.dumps(
            {"gold paragraphs": evaluated(folder, "gold", dev_file, "--config_overrides", "use_gold_paragraphs=true")}
        )
    )


if __name__ == "__main__":
    main()
