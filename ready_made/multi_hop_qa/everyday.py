"""Everyday notes, and questions in other words than theirs. Both are model-written and model-labelled.

Generated questions repeat their note's words, and people's do not. Without these, the score would take every
paraphrase for a missing paragraph.
"""

import random

from mix import Example

_NUM_OTHER_NOTES = 3

# A title, a text, and its questions. An empty answer means that no note has one.
_NOTES: list[tuple[str | None, str, dict[str, str]]] = [
    (
        "Leave",
        "Staff get 28 days off a year. Up to five unused days roll over. Requests go to your line manager.",
        {
            "How much holiday do I have?": "28 days",
            "who approves vacation": "your line manager",
            "How many days can be carried into next year?": "five",
            "How long is parental leave?": "",
        },
    ),
    (
        "Backups",
        "- snapshots run nightly at 02:00\n- kept for 14 days\n- restore with `bkp restore --latest`",
        {
            "What is the retention period?": "14 days",
            "when do backups happen": "nightly at 02:00",
            "How do I get my data back?": "bkp restore --latest",
            "Where are the snapshots stored?": "",
        },
    ),
    (
        None,
        "Called the plumber about the leak. He can come on Thursday and thinks it will be about 120 pounds.",
        {
            "What will the repair cost?": "about 120 pounds",
            "When is the plumber visiting?": "Thursday",
            "What is the plumber's name?": "",
        },
    ),
    (
        "Lentil soup",
        "Fry an onion, add 200 g of red lentils and a litre of stock. Simmer for 25 minutes. Feeds four.",
        {
            "How long does the soup cook?": "25 minutes",
            "How many servings does it make?": "four",
            "what quantity of lentils do I need": "200 g",
            "How many calories are in the soup?": "",
        },
    ),
    (
        "Decisions",
        "We went with Postgres rather than Mongo, since the data is relational. Yusuf will write the migration.",
        {
            "Which database did we choose?": "Postgres",
            "Why didn't we pick Mongo?": "the data is relational",
            "Who is doing the migration?": "Yusuf",
            "When is the migration due?": "",
        },
    ),
    (
        "Trip",
        "The flight leaves Gatwick at 7:40. We stay at Hotel Miramar, booking reference QX4471.",
        {
            "Which airport do we depart from?": "Gatwick",
            "what's the confirmation number": "QX4471",
            "Where are we sleeping?": "Hotel Miramar",
            "Which airline are we flying with?": "",
        },
    ),
    (
        None,
        "Requests are capped at 100 a minute for each key. Beyond that the server replies with status 429.",
        {
            "What is the rate limit?": "100 a minute",
            "What error do I get if I send too many?": "429",
            "What is the largest upload size?": "",
        },
    ),
    (
        "Biscuit",
        "The vet says Biscuit is allergic to chicken. Give her one tablet with breakfast. Next check-up is 9 June.",
        {
            "What can't Biscuit eat?": "chicken",
            "When is the next appointment?": "9 June",
            "What is the dose?": "one tablet",
            "How old is Biscuit?": "",
        },
    ),
    (
        "Lease",
        "The tenant pays 950 euros on the first of each month. "
        "Either side may end the lease with three months' notice.",
        {
            "How much is the rent?": "950 euros",
            "How early must I tell them that I am moving out?": "three months",
            "How big is the deposit?": "",
        },
    ),
    (
        "Experiment 4",
        "Accuracy rose to 91% once we halved the learning rate. Training took six hours on one GPU.",
        {
            "What improved the results?": "halved the learning rate",
            "How long did the run take?": "six hours",
            "What score did we reach?": "91%",
            "What batch size did we use?": "",
        },
    ),
    (
        "Getting in",
        "The building opens at 8. After hours, use the side entrance. Reception hands out visitor badges.",
        {
            "How do I get in at night?": "the side entrance",
            "Where can guests get a pass?": "Reception",
            "Where can I park?": "",
        },
    ),
    (
        None,
        "Sales fell in the third quarter, mostly because our largest customer, Norvik, moved to a rival.",
        {
            "Which client did we lose?": "Norvik",
            "When did revenue drop?": "the third quarter",
            "Who is our second largest customer?": "",
        },
    ),
]


def everyday_examples() -> list[Example]:
    """Each question with its own note among a few others."""
    rng = random.Random(0)
    examples = []
    for note in _NOTES:
        for question, answer in note[2].items():
            others = rng.sample([other for other in _NOTES if other is not note], _NUM_OTHER_NOTES)
            context = [{"title": title, "text": text} for title, text, _ in (note, *others)]
            fields = {"question": question, "context": context, "answer": answer, "is_impossible": not answer}
            examples.append({"id": question, "source": "everyday", **fields})
    return examples
