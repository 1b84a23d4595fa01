import json
from argparse import Namespace
from typing import IO, Any

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import (
    Entry,
    mean_scores,
    musique_scores,
    question_scores,
    set_match,
)
from edgewise.modeling import GITConfig, GITForMultiHopQA, GITProcessor
from edgewise.modeling.git.structure_git import title_of

from ..errors import loading
from ..report.view_git import as_page, as_text
from .method import CardText, Example, Method, Predictions, backbone_name


def _create(config: GITConfig, rows: Any, arguments: Namespace) -> tuple[GITForMultiHopQA, GITProcessor]:
    name = backbone_name(arguments)
    with loading(name, config.selector_name_or_path or name):
        model = GITForMultiHopQA.from_backbone(name, config)
        return model, GITProcessor.from_config(model.config)


def _facts(result: dict[str, Any]) -> list[tuple[str, int]]:
    return [(title_of(fact, fact["paragraph"]), fact["sent_id"]) for fact in result["supporting_facts"]]


def _question_scores(row: Example, result: dict[str, Any]) -> dict[str, float]:
    gold = [index for index, paragraph in enumerate(row["context"]) if paragraph["is_supporting"]]
    if row["source"] == "musique" or not row["supporting_facts"]:
        scores = musique_scores(result["answer"], result["paragraphs"], [row["answer"], *row["answer_aliases"]], gold)
        chosen = set_match(result["paragraphs"], gold)
    else:
        facts = frozenset((fact["title"], fact["sent_id"]) for fact in row["supporting_facts"])
        scores = question_scores(Entry(result["answer"], frozenset(_facts(result))), Entry(row["answer"], facts))
        # By title, as facts are: 2Wiki repeats some paragraphs.
        chosen = set_match(
            *([title_of(row["context"][i], i) for i in indices] for indices in (result["paragraphs"], gold))
        )
    return scores | {"paragraph_em": chosen.em, "paragraph_recall": chosen.recall}


def _write_submission(predictions: Predictions, stream: IO[str]) -> None:
    """HotpotQA's one object, or for MuSiQue its own lines."""
    answers, facts = {}, {}
    for row, result in predictions:
        if row["source"] == "musique":
            line = {"predicted_answer": result["answer"], "predicted_support_idxs": result["paragraphs"]}
            print(json.dumps({"id": row["id"], **line, "predicted_answerable": True}), file=stream)
        else:
            answers[row["id"]], facts[row["id"]] = result["answer"], _facts(result)
    if answers:
        print(json.dumps({"answer": answers, "sp": facts}), file=stream)


GIT = Method(
    model_class=GITForMultiHopQA,
    processor_class=GITProcessor,
    create=_create,
    is_labelled=lambda row: row["answer"] is not None and any(each["is_supporting"] for each in row["context"]),
    score=lambda predictions: mean_scores(_question_scores(*pair) for pair in predictions),
    main_scores=("joint_f1", "answer_f1"),
    as_page=as_page,
    as_text=as_text,
    card=CardText(
        "A reader that answers across documents and cites its sentences, with a text graph inside the attention.",
        {
            "question": "Where was the author of Blue Tide born?",
            "context": [
                {"title": "Blue Tide", "text": "Blue Tide is a novel by Ines Roca."},
                {"title": "Ines Roca", "text": "Ines Roca is a writer. She was born in Porto."},
            ],
        },
        "The answer is yes, no, or a span of one sentence, and there always is one: it cannot say that the paragraphs "
        "lack it. Its word features are for English. Splitting sentences as in training needs `pip install sentencex`.",
        "Hong et al. (2022), the Graph-Induced Transformer, on Tu et al. (2020), Select, Answer and Explain.",
    ),
    write_predictions=_write_submission,
)
