"""Made-up predictions and references in each official layout. `official_figures.json` has their official scores.

A change here makes those figures void.
"""

from itertools import cycle, pairwise, product

# A right answer and a guess at it, for each rule by which answers are compared.
ANSWERS = [
    ("the Amber Quay", "Amber Quay."),
    ("Amber Quay", "at the old amber quay"),
    ("Tove Ilves-Marr", "Tove Ilves Marr"),
    ("yes", "Yes!"),
    ("no", "no ferry"),
    ("no ferry", "no"),
    ("noanswer", "noanswer given"),
    ("bell bell rope", "bell rope rope"),
    ("1,204", "1204"),
    ("Tove’s boat", "Tove's boat"),
    ("an oar and a sail", "oar\tsail"),
    ("Skarn", ""),
    ("Élan", "élan"),
]
FACTS = [["Quay", 0], ["Tove", 1]]
CITATIONS = [FACTS, FACTS[:1], [*FACTS, ["Quay", 1]], [], [FACTS[0], FACTS[0], FACTS[1]], [["quay", 0]], [["Oar", 0]]]
CONTEXT = [["Quay", ["Tove built it.", "It is old."]], ["Tove", ["She rows.", "She is from Skarn."]]]


def hotpotqa():
    references = []
    predictions = {"answer": {}, "sp": {}}
    for number, ((answer, guess), cited) in enumerate(product(ANSWERS, CITATIONS)):
        key = f"q{number}"
        references.append(
            {"_id": key, "question": "?", "answer": answer, "context": CONTEXT, "supporting_facts": FACTS}
        )
        if number % 11:
            predictions["answer"][key] = guess
        if number % 17:
            predictions["sp"][key] = cited
    return predictions, references


ALIASES = [
    {"Q_id": "Q1", "aliases": ["old amber quay", "the quay"], "demonyms": []},
    {"Q_id": "Q3", "aliases": ["Skarn Island"], "demonyms": ["Skarnish"]},
]
TRIPLES = [["Amber Quay", "builder", "Tove"], ["Tove", "country", "Skarn"]]
TRIPLE_IDS = [["Q1", "builder", "Q2"], ["Q2", "country", "Q3"]]
EVIDENCE = [
    TRIPLES,
    [["amber  quay.", "Builder", "Tove"]],
    [TRIPLES[0], ["Tove", "country", "Skarnish"]],
    [["the Amber Quay", "builder", "Tove"], TRIPLES[1], ["Tove", "job", "rower"]],
    [],
]


def two_wiki():
    predictions, references = hotpotqa()
    predictions["evidence"] = {}
    for number, (reference, evidence) in enumerate(zip(references, cycle(EVIDENCE), strict=False)):
        answer_id = "Q1" if "Quay" in reference["answer"] else None
        reference |= {"answer_id": answer_id, "evidences": TRIPLES, "evidences_id": TRIPLE_IDS if number % 3 else []}
        if number % 19:
            predictions["evidence"][reference["_id"]] = evidence
    return predictions, references


def musique():
    references = []
    predictions = []
    cited = cycle([[0, 2], [0], [0, 1, 2], [], [1], [2, 2, 0]])
    answerable = cycle([(True, False), (True, False), (True, True), (False, False), (True, False)])
    for number, (answer, guess) in enumerate(ANSWERS * 2):
        for is_answerable, guesses_answerable in zip((True, False), next(answerable), strict=True):
            paragraphs = [
                {"idx": index, "title": f"Log {index}", "paragraph_text": "Calm.", "is_supporting": is_marked}
                for index, is_marked in enumerate([True, False, is_answerable])
            ]
            labels = {"answer": answer, "answer_aliases": ["ferry"] * (number % 2), "answerable": is_answerable}
            references.append({"id": f"q{number}", "question": "?", "paragraphs": paragraphs, **labels})
            prediction = {"predicted_answer": guess, "predicted_answerable": guesses_answerable}
            predictions.append(
                {
                    "id": f"q{number}",
                    "predicted_support_idxs": next(cited if is_answerable else iter([[]])),
                    **prediction,
                }
            )
    return predictions, references


def squad():
    cases = [([answer], guess) for answer, guess in ANSWERS]
    cases += [
        (["Amber Quay", "the quay", "Skarn"], "old quay"),
        (["the", "Skarn"], "a"),
        ([], ""),
        ([], "Skarn"),
        ([], "a"),
    ]
    questions = []
    for number, (answers, _) in enumerate(cases):
        spans = [{"text": answer, "answer_start": 0} for answer in answers]
        questions.append({"id": f"q{number}", "question": "?", "answers": spans, "is_impossible": not answers})
    references = {"data": [{"title": "Quay", "paragraphs": [{"context": "Tove built it.", "qas": questions}]}]}
    return {f"q{number}": guess for number, (_, guess) in enumerate(cases)}, references


# Each participant's true locations and then the guessed ones, with commas between the states.
GRIDS = {
    1: {
        "sap; juice": ("trunk,bucket,pan,-,-", "?,the buckets,pans,-,-"),
        "syrup": ("-,-,-,pan,jar", "-,-,-,-,Jar"),
        "steam": ("-,-,-,air,air", "-,-,-,sky,-"),
    },
    2: {
        "clay": ("pit,-,-,-,-", "pit,pit,-,-,-"),
        "brick": ("-,-,kiln,yard,wall", "-,kiln,kiln,your yard,your yard"),
        "straw": ("barn,barn,barn,barn,barn", "barn,?,barn,-,field"),
    },
    3: {"frost": ("-,pane,pane,-", "-,panes,-,-"), "dew": ("air,air,-,-", "air,air,-,sill")},
    4: {"kite": ("hand,sky,tree", "hand,hand,hand")},
    5: {"ash": ("-,grate,grate,bin,bin", "-,grate,grate,grate,bin"), "log": ("shed,shed,-,-,-", "shed,-,-,-,-")},
}


def propara():
    answers = []
    predictions = []
    for number, grid in GRIDS.items():
        for participant, histories in grid.items():
            for lines, history in zip((answers, predictions), histories, strict=True):
                for step, (before, after) in enumerate(pairwise(history.split(",")), start=1):
                    change = "CREATE" if before == "-" else "DESTROY" if after == "-" else "MOVE"
                    action = "NONE" if before == after else change
                    lines.append(f"{number}\t{step}\t{participant}\t{action}\t{before}\t{after}")
    return predictions, answers


# The kettle's effects at sentence 0 and its preconditions at sentence 2. The first pair is the right one.
STATES = [
    ({"functional": 1, "wet": 2}, {"power": 2}),
    ({"functional": 1}, {}),
    ({}, {"power": 2, "functional": 2}),
    ({"functional": 1, "open": 2}, {"power": 2}),
    ({"functional": 1}, {"power": 1}),
    ({"functional": 2, "wet": 0}, {}),
    ({"power": 2}, {"wet": 2}),
]


def trip():
    """Predictions with their labels. A wrong state at sentence 1, which is in no conflict, does no harm."""
    records = []
    for number, (story, conflict, states) in enumerate(product((0, 1), ([0, 2], [1, 2], [0, 1, 2]), STATES)):
        record = {"example_id": f"{number}-C0", "story_label": 0, "conflict_label": [0, 2]}
        record |= {"story_pred": story, "conflict_pred": conflict}
        for suffix, (effects, preconditions), other in [("label", STATES[0], {}), ("pred", states, {"open": 1})]:
            record[f"effects_{suffix}"] = {"kettle": {"0": effects, "1": other}}
            record[f"preconditions_{suffix}"] = {"kettle": {"2": preconditions}}
        records.append(record)
    return records
