"""A few records of each public table layout, and a file of each text layout, written for these tests."""

from typing import NamedTuple

import samples

QUESTION = "Where does the keeper of Gull Rock live?"
ROCK = ["Gull Rock is a lighthouse.", "Zoë Marsh keeps it."]
KEEPER = ["Zoë Marsh lives in Port Ede."]
FERRY = ["The ferry's bell is brass."]
PARAGRAPHS = {"Gull Rock": ROCK, "Ferry": FERRY, "Zoë Marsh": KEEPER}
TITLES = list(PARAGRAPHS)
FACTS = {"title": ["Gull Rock", "Zoë Marsh"], "sent_id": [1, 0]}
TRIPLES = [["Gull Rock", "keeper", "Zoë Marsh"], ["Zoë Marsh", "residence", "Port Ede"]]


class Sample(NamedTuple):
    """`expected` has a summary of each built row."""

    method: str
    source: str
    records: list
    expected: list


def paragraphs(text_field, **more_fields):
    found = []
    for index, (title, sentences) in enumerate(PARAGRAPHS.items()):
        fields = {"title": title, text_field: " ".join(sentences)}
        found.append(fields | {name: values[index] for name, values in more_fields.items()})
    return found


def summary(row):
    """What a test holds a built row to."""
    if "stories" in row:
        return row["stories"][0]["sentences"], [question["answer"] for question in row["stories"][0]["questions"]]
    answers = [row["answer"], *row["answer_aliases"]]
    if "chains" in row:
        return row["context"], row["query"], answers, row["candidates"]
    context = [(paragraph["title"], paragraph["text"]) for paragraph in row["context"]]
    support = {
        index: each["supporting_sentences"] for index, each in enumerate(row["context"]) if each["is_supporting"]
    }
    return row["id"], context, answers, support


MARKS = {"idx": [0, 1, 2], "is_supporting": [True, False, True]}
_CONTEXT = [(title, " ".join(sentences)) for title, sentences in PARAGRAPHS.items()]
_ANSWERS = ["Port Ede", "Ede"]
_BY_SENTENCE = {0: [1], 2: [0]}
_BY_PARAGRAPH = {0: [], 2: []}

HOTPOTQA = {
    "_id": "h",
    "question": QUESTION,
    "answer": "Port Ede",
    "context": [[title, sentences] for title, sentences in PARAGRAPHS.items()],
    "supporting_facts": [["Gull Rock", 1], ["Zoë Marsh", 0]],
}
_HUB_CONTEXT = {"title": TITLES, "sentences": list(PARAGRAPHS.values())}
_HUB_QUESTION = {"id": "h", "question": QUESTION, "answer": "Port Ede", "type": "bridge", "supporting_facts": FACTS}
MUSIQUE = {
    "id": "h",
    "question": QUESTION,
    "paragraphs": paragraphs("paragraph_text", **MARKS),
    "question_decomposition": [
        {"answer": "zoë marsh", "paragraph_support_idx": 0},
        {"answer": "Port Ede", "paragraph_support_idx": 2},
    ],
    "answer": "Port Ede",
    "answer_aliases": ["Ede"],
    "answerable": True,
}
MUSIQUE_TWIN = MUSIQUE | {
    "paragraphs": MUSIQUE["paragraphs"][:2],
    "question_decomposition": [MUSIQUE["question_decomposition"][0], {"answer": "x", "paragraph_support_idx": None}],
    "answerable": False,
}


def _sgd_turn(speaker, utterance, **frame):
    return {"speaker": speaker, "utterance": utterance, "frames": [{"service": "Ferries_1", **frame}]}


SGD_DIALOGUE = {
    "dialogue_id": "1_00007",
    "services": ["Ferries_1"],
    "turns": [
        _sgd_turn("USER", "A ferry to Ede.", state={"slot_values": {"port": ["Ede"], "deck": ["dontcare"]}}),
        _sgd_turn(
            "SYSTEM", "One sails at 9 am.", actions=[{"act": "OFFER", "slot": "sailing_time", "values": ["9 am"]}]
        ),
        _sgd_turn(
            "USER", "Good, but to Varrow.", state={"slot_values": {"port": ["Varrow"], "sailing_time": ["9 am"]}}
        ),
    ],
}
_FLASHRAG = {"id": "h", "question": QUESTION, "golden_answers": _ANSWERS}
_STEPS = [{"support_paragraph": each} for each in MUSIQUE["paragraphs"] if each["is_supporting"]]
_RETRIEVED = [{"id": str(n), "contents": f'"{title}"\n{text}'} for n, (title, text) in enumerate(_CONTEXT)]
_LONG_CONTEXT = "".join(f"Passage {n}:\n{title}\n{text}\n\n" for n, (title, text) in enumerate(_CONTEXT, start=1))

_SQUAD_TEXT = "Ede has a pier. Gull Rock faces Ede."
_SQUAD_QUESTIONS = [
    {
        "id": "s1",
        "question": "What does Gull Rock face?",
        "answers": [{"text": "Ede", "answer_start": 32}, {"text": "Ede", "answer_start": 32}],
        "is_impossible": False,
    },
    {
        "id": "s2",
        "question": "What does the mill face?",
        "answers": [],
        "plausible_answers": [{"text": "Ede", "answer_start": 32}],
        "is_impossible": True,
    },
]
_SQUAD_ARTICLE = {"title": "Gull_Rock", "paragraphs": [{"context": _SQUAD_TEXT, "qas": _SQUAD_QUESTIONS}]}
_SQUAD_ROW = {"title": "Gull_Rock", "context": _SQUAD_TEXT, "question": "What does Gull Rock face?"}
SQUAD_ROWS = [
    _SQUAD_ROW | {"id": "s1", "answers": {"text": ["Ede"], "answer_start": [32]}},
    _SQUAD_ROW | {"id": "s2", "answers": {"text": [], "answer_start": []}},
]
_SQUAD_EXPECTED = [
    ("s1", [("Gull Rock", _SQUAD_TEXT)], ["Ede"], {0: [1]}),
    ("s2", [("Gull Rock", _SQUAD_TEXT)], [""], {}),
]

_MRQA_TEXT = "[DOC] [TLE] Gull Rock [PAR] Ede is near. [PAR] It rains. Zoë lives in Ede. [DOC] [PAR] No title."
_MRQA_START = _MRQA_TEXT.rindex("Ede")
_MRQA_QUESTION = {"qid": "m", "question": QUESTION, "answers": ["port ede", "ede"]}
_MRQA_SPAN = {"text": "Ede", "char_spans": [[_MRQA_START, _MRQA_START + 2]]}
_MRQA_HUB_SPAN = {"text": ["Ede"], "char_spans": [{"start": [_MRQA_START], "end": [_MRQA_START + 2]}]}
_MRQA_CONTEXT = [("Gull Rock", "Ede is near."), ("Gull Rock", "It rains. Zoë lives in Ede."), (None, "No title.")]
_MRQA_EXPECTED = [("m", _MRQA_CONTEXT, ["ede", "port ede"], {1: [1]})]

_NEWS = "Zoë Marsh lit Gull Rock, and Ede thanked Marsh.\n@highlight\nEde is glad"
_RECORD_SPANS = [{"start": start, "end": end} for start, end in [(0, 8), (14, 22), (29, 31), (41, 45), (59, 61)]]
_RECORD_ANSWERS = [{"start": 0, "end": 8, "text": "Zoë Marsh"}, {"start": 41, "end": 45, "text": "Marsh"}]
_RECORD_QUERY = {"query": "@placeholder keeps the light.", "answers": _RECORD_ANSWERS}
_RECORD_PASSAGE = {"text": _NEWS, "entities": _RECORD_SPANS}
_RECORD_NAMES = ["Zoë Marsh", "Gull Rock", "Ede", "Marsh"]
_RECORD_EXPECTED = [
    (_NEWS.split("\n@highlight\n"), _RECORD_QUERY["query"], ["Zoë Marsh", "Marsh"], _RECORD_NAMES),
]

_BABI_HUB = {
    "story": {
        "id": ["1", "2", "3"],
        "type": [0, 0, 1],
        "text": ["Zoë went to the attic.", "Hugo moved to the yard.", "Where is Zoë?"],
        "answer": ["", "", "attic"],
    }
}
_BABI_TEXT = "Zoë went to the attic. Hugo moved to the yard."

# One document with coreference. Its last word but one is the only gap.
SENTENCES = [
    "Zoë Marsh lit the old lamp at dusk , as on every night of that long year .".split(),
    "Her brother said that she never slept .".split(),
    "At last everyone thanked Marsh .".split(),
]
WORDS = [word for sentence in SENTENCES for word in sentence]
CLUSTERS = [[[0, 2], [18, 19], [22, 23], [30, 31]], [[18, 20]]]
_INCLUSIVE_CLUSTERS = [[[start, end - 1] for start, end in cluster] for cluster in CLUSTERS]
GAP = [([" ".join(WORDS[:26])], "At last everyone thanked @placeholder", ["Marsh"], [])]
_HUB_SENTENCES = [
    {"part_id": 0, "words": SENTENCES[0], "coref_spans": [[4, 0, 1]]},
    {"part_id": 0, "words": SENTENCES[1], "coref_spans": [[4, 0, 0], [9, 0, 1], [4, 4, 4]]},
    {"part_id": 0, "words": SENTENCES[2], "coref_spans": [[4, 4, 4]]},
]
_PIECES = ["[CLS]", "Zo", "##ë", *WORDS[1:], "[SEP]"]
_PIECE_CLUSTERS = [[[1, 3], [20, 20], [24, 24], [32, 32]], [[20, 21]]]


def _multi_hop(source, record, support, answers=_ANSWERS, context=_CONTEXT):
    return Sample("git", source, [record], [("h", context, answers, support)])


TABLES = {
    "hotpotqa": _multi_hop("hotpotqa", HOTPOTQA, _BY_SENTENCE, ["Port Ede"]),
    "hotpotqa-hub": _multi_hop(
        "hotpotqa", _HUB_QUESTION | {"level": "hard", "context": _HUB_CONTEXT}, _BY_SENTENCE, ["Port Ede"]
    ),
    "2wiki": _multi_hop("2wiki", HOTPOTQA | {"evidences": TRIPLES}, _BY_SENTENCE, ["Port Ede"]),
    "2wiki-hub": _multi_hop(
        "2wiki",
        _HUB_QUESTION | {"context": {"title": TITLES, "content": _HUB_CONTEXT["sentences"]}, "evidences": TRIPLES},
        _BY_SENTENCE,
        ["Port Ede"],
    ),
    "musique": Sample(
        "git",
        "musique",
        [MUSIQUE, MUSIQUE_TWIN],
        [("h", _CONTEXT, _ANSWERS, _BY_SENTENCE), ("h", _CONTEXT[:2], ["", "Ede"], {0: [1]})],
    ),
    "flashrag": _multi_hop(
        "flashrag", _FLASHRAG | {"metadata": {"context": _HUB_CONTEXT, "supporting_facts": FACTS}}, _BY_SENTENCE
    ),
    "flashrag-musique": _multi_hop(
        "flashrag",
        _FLASHRAG | {"metadata": {"answerable": True, "question_decomposition": _STEPS}},
        {0: [], 1: []},
        context=_CONTEXT[::2],
    ),
    "flashrag-output": _multi_hop("flashrag", _FLASHRAG | {"output": {"retrieval_result": _RETRIEVED}}, {}),
    "ircot": _multi_hop(
        "ircot",
        {
            "question_id": "h",
            "question_text": QUESTION,
            "answers_objects": [{"number": "", "date": {"year": ""}, "spans": [answer]} for answer in _ANSWERS],
            "pinned_contexts": MUSIQUE["paragraphs"][:1],
            "contexts": MUSIQUE["paragraphs"][1:],
        },
        _BY_PARAGRAPH,
    ),
    "hipporag": _multi_hop(
        "hipporag",
        {"id": "h", "question": QUESTION, "answer": _ANSWERS, "paragraphs": paragraphs("text", **MARKS)},
        _BY_PARAGRAPH,
    ),
    "longbench": _multi_hop(
        "longbench", {"_id": "h", "input": QUESTION, "context": _LONG_CONTEXT, "answers": _ANSWERS}, {}
    ),
    "fid": _multi_hop(
        "fid",
        {"id": "h", "question": QUESTION, "answers": _ANSWERS, "ctxs": paragraphs("text", has_answer=[0, 0, 1])},
        {},
    ),
    "squad": Sample("git", "squad", [{"version": "v2.0", "data": [_SQUAD_ARTICLE]}], _SQUAD_EXPECTED),
    "squad-articles": Sample("git", "squad", [_SQUAD_ARTICLE], _SQUAD_EXPECTED),
    "squad-hub": Sample("git", "squad", SQUAD_ROWS, _SQUAD_EXPECTED),
    "squad-rows-in-an-object": Sample("git", "squad", [{"data": SQUAD_ROWS}], _SQUAD_EXPECTED),
    "mrqa": Sample(
        "git",
        "mrqa",
        [
            {"header": {"dataset": "Lighthouses", "split": "dev"}},
            {"id": "", "context": _MRQA_TEXT, "qas": [_MRQA_QUESTION | {"detected_answers": [_MRQA_SPAN]}]},
        ],
        _MRQA_EXPECTED,
    ),
    "mrqa-hub": Sample(
        "git", "mrqa", [_MRQA_QUESTION | {"context": _MRQA_TEXT, "detected_answers": _MRQA_HUB_SPAN}], _MRQA_EXPECTED
    ),
    "babi-hub": Sample("mage", "babi", [_BABI_HUB], [([_BABI_TEXT], "Where is Zoë?", ["attic"], [])]),
    "babi-hub-beliefs": Sample("breakpoint", "babi", [_BABI_HUB], [(_BABI_HUB["story"]["text"][:2], ["attic"])]),
    "babilong": Sample(
        "mage",
        "babilong",
        [{"input": f"It was late. {_BABI_TEXT}", "question": "Where is Zoë? ", "target": "attic"}],
        [([f"It was late. {_BABI_TEXT}"], "Where is Zoë?", ["attic"], [])],
    ),
    "record": Sample(
        "mage",
        "record",
        [{"passage": _RECORD_PASSAGE, "qas": [_RECORD_QUERY | {"idx": 3}], "idx": 1}],
        _RECORD_EXPECTED,
    ),
    "record-in-an-object": Sample(
        "mage",
        "record",
        [{"data": [{"id": "p", "passage": _RECORD_PASSAGE, "qas": [_RECORD_QUERY | {"id": "q"}]}]}],
        _RECORD_EXPECTED,
    ),
    "record-hub": Sample(
        "mage",
        "record",
        [_RECORD_QUERY | {"passage": _NEWS, "entities": _RECORD_NAMES, "answers": ["Zoë Marsh", "Marsh"]}],
        _RECORD_EXPECTED,
    ),
    "wikihop": Sample(
        "mage",
        "wikihop",
        [{"query": "lives_in zoë marsh", "supports": ROCK + KEEPER, "candidates": ["port ede", "a"], "answer": "a"}],
        [(ROCK + KEEPER, "lives in zoë marsh", ["a"], ["port ede", "a"])],
    ),
    "cbt-hub": Sample(
        "mage",
        "cbt",
        [
            {
                "sentences": ["Pip ran .", "Wren sat ."],
                "question": "XXXXX ran .",
                "answer": "Pip",
                "options": ["Pip", "a"],
            }
        ],
        [(["Pip ran . Wren sat ."], "@placeholder ran .", ["Pip"], ["Pip", "a"])],
    ),
    "ontonotes": Sample("mage", "ontonotes", [{"sentences": SENTENCES, "clusters": _INCLUSIVE_CLUSTERS}], GAP),
    "ontonotes-pieces": Sample(
        "mage",
        "ontonotes",
        [{"sentences": [_PIECES], "clusters": _PIECE_CLUSTERS, "subtoken_map": [0, 0, *range(32), 31]}],
        GAP,
    ),
    "ontonotes-hub": Sample("mage", "ontonotes", [{"document_id": "nw/1", "sentences": _HUB_SENTENCES}], GAP),
    "trip": Sample(
        "breakpoint", "trip", [samples.trip_official()], [(["Zoë dusted the lamp.", "Zoë lit the lamp."], [])]
    ),
    "trip-cgli": Sample(
        "breakpoint", "trip", list(samples.trip_cgli()), [(["Zoë dusted the lamp.", "Zoë lit the lamp."], [])]
    ),
    "breakpoint-authors": Sample(
        "breakpoint",
        "breakpoint-authors",
        [{"texts": ["Zoë ran."], "prop_lists": [["a"]], "outputs": [[2]], "question": ["Who?"], "answer": ["Zoë"]}],
        [(["Zoë ran."], ["Zoë"])],
    ),
    "propara": Sample(
        "breakpoint",
        "propara",
        [{"para_id": "3", "sentence_texts": ["Rain falls."], "participants": ["rain"], "states": [["-", "?"]]}],
        [(["The process begins.", "Rain falls."], ["-", "?"])],
    ),
    "openpi": Sample(
        "breakpoint",
        "openpi",
        [
            {"id": ["tea", step], "query": f"Stir {step}.", "answers": [["tea", "mix", "still", "moving"]]}
            for step in (1, 2)
        ],
        [(["Stir 1.", "Stir 2."], [])],
    ),
    "sgd": Sample(
        "breakpoint",
        "sgd",
        [SGD_DIALOGUE],
        [(["User: A ferry to Ede.", "System: One sails at 9 am.", "User: Good, but to Varrow."], [])],
    ),
}


def marked_words(words, clusters, labels, separator=""):
    """Each word with its brackets. `labels` gives an entity's opening and closing label, from its number."""
    for index, word in enumerate(words):
        mentions = [(start, end, *labels(number)) for number, spans in enumerate(clusters) for start, end in spans]
        mentions.sort(key=lambda mention: mention[0] - mention[1])  # Longer ones open first, and close last.
        closings = [f"{label})" for start, end, _, label in mentions[::-1] if start < index == end - 1]
        openings = [f"({label}" + ")" * (end == index + 1) for start, end, label, _ in mentions if start == index]
        yield word, separator.join(closings + openings) or "_"


def _numbers(number):
    return number, number


def _document(begin, line, labels, separator="", end="#end document\n"):
    def write(words=WORDS, clusters=CLUSTERS):
        marked = marked_words(words, clusters, labels, separator)
        return begin + "".join(line(index, word, marks) + "\n" for index, (word, marks) in enumerate(marked)) + end

    return write


def _conllu_line(index, word, marks):
    return "\t".join([str(index + 1), word, *"_" * 7, "_" if marks == "_" else f"Entity={marks}|SpaceAfter=No"])


# From words and clusters to a file's text.
COREFERENCE_WRITERS = {
    "conll-2012": _document(
        "#begin document (bc/1); part 000\n",
        lambda index, word, marks: f"bc/1  0  {index}  {'/.' if word == '.' else word}  X  *  {marks}",
        _numbers,
        "|",
    ),
    "four-columns": _document(
        "#begin document (a);\n", lambda n, word, marks: f"a\t{n}\t{word}\t{marks}", _numbers, "|"
    ),
    "gum": _document(
        "# begin document a\n",
        lambda index, word, marks: f"{index}\t{word}\t{marks}",
        lambda number: [f"person-{number}-Some_One"] * 2,
        end="# end document\n",
    ),
    "corefud": _document(
        "# newdoc id = a\n# sent_id = 1\n", _conllu_line, lambda number: (f"e{number}-person-1", f"e{number}"), end=""
    ),
}
