"""The weights of `edgewise ask`'s search, compared on one folder of the HotpotQA training sample's paragraphs.

No model runs. The second search starts from the best gold paragraph that the first found, as it would with a perfect
selector. A question counts if both of its gold paragraphs are among those that were found.
"""

import html
from typing import Any

from paragraph_folders import paragraphs_of, read_questions, write_folder
from runs import parser, print_row

from edgewise.modeling import GITConfig
from edgewise.modeling.git.git_retrieval import next_query
from edgewise.modeling.git.graph.paragraphs import read_paragraph, split_paragraph
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.document_index import DocumentIndex
from edgewise.workflows.retrieval.search import WEIGHTS

PARAGRAPHS_PER_FILE = 1000
TRIED_WEIGHTS = (0.0, 0.25, 0.5, 1.0)


def recall(index: DocumentIndex, questions: list[dict[str, Any]], config: GITConfig) -> dict[str, float]:
    after_one_search = 0
    after_two_searches = 0
    for question in questions:
        gold_titles = {html.unescape(title) for title, _ in question["supporting_facts"]}
        found = index.search(question["question"], config.retrieval_size)
        after_one_search += gold_titles <= {paragraph["title"] for paragraph in found}

        found_gold = [paragraph for paragraph in found if paragraph["title"] in gold_titles]
        if found_gold:
            first_hop = split_paragraph(read_paragraph(found_gold[0], "found"), config.language)
            found += index.search(next_query(question["question"], [first_hop], config), config.retrieval_size)
        after_two_searches += gold_titles <= {paragraph["title"] for paragraph in found}
    return {
        "one search": round(after_one_search / len(questions), 3),
        "two searches": round(after_two_searches / len(questions), 3),
    }


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--questions", type=int, default=400)
    flags.add_argument("--sweep", action="store_true", help="also try other values of each weight")
    args = flags.parse_args()
    questions = read_questions(args.data, "train")
    folder = write_folder(args.output_dir / "ask-train", paragraphs_of(questions).items(), PARAGRAPHS_PER_FILE)
    index = index_documents(folder)

    settings = {"plain BM25": dict.fromkeys(WEIGHTS, 0.0), "shipped": WEIGHTS}
    for name, shipped_weight in WEIGHTS.items():
        for weight in TRIED_WEIGHTS:
            if args.sweep and weight != shipped_weight:
                settings[f"{name} = {weight}"] = WEIGHTS | {name: weight}
    for name, weights in settings.items():
        index.weights = weights
        print_row({"weights": name, **recall(index, questions[: args.questions], GITConfig())})


if __name__ == "__main__":
    main()
