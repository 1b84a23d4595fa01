import sys

import pytest

from edgewise.modeling.text import languages
from edgewise.modeling.text.languages import unknown_language


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Het raam staat open. Noor doet het dicht.", "Dutch"),
        ("HET RAAM STAAT OPEN. NOOR DOET HET DICHT.", "Dutch"),
        ("Das Fenster ist offen. Lena macht es wieder zu.", "German"),
        ("La ventana está abierta. Lucía la cierra.", "Spanish"),
        ("窗户开着。张敏把窗户关了。", "Chinese"),
        ("Окно было открыто. Вера его закрыла.", "Russian"),
        ("Noor: het raam staat open\nBram: ik doe het straks dicht", "Dutch"),
        ("Het raam staat open. Noor doet het dicht. " * 5000, "Dutch"),
    ],
    ids=lambda value: value[:12],
)
def test_foreign_text_is_named(text, name):
    assert unknown_language(text, ["en"]) == name


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        "Noor left.",
        "张敏 left.",
        "张敏 was born in Wuhan.",
        "Ask Ελένη Καραγιάννη.",
        "ليلى حسن sold boats.",
        "张敏, 刘洋, 陈静",
        "Bram van der Meer, Noor de Wit, Sanne van den Broek",
        "Lucía de la Vega met Raúl del Río.",
        "Name | Town\nJoão | Évora\nJürgen | Köln",
        "12:01:07 db02 kernel: eth1 link down",
        "POST /api/v2/orders 503 41ms",
        "rows = load(path, limit=None)",
        "> NATO HQ.",
        "\ud800 \x00",
    ],
    ids=ascii,
)
def test_english_names_and_code_pass(text):
    assert unknown_language(text, ["en"]) is None


@pytest.mark.parametrize("known", [[], ["nl"], ["en", "nl-BE"], ["tlh"]])
def test_text_passes_where_its_language_is_known_or_cannot_be_ruled_out(known):
    assert unknown_language("Het raam staat open. Noor doet het dicht.", known) is None


def test_english_is_foreign_to_a_dutch_reader():
    assert unknown_language("The window was open. Noor closed it again.", ["nl"]) == "English"


def test_the_library_is_needed_only_for_doubtful_text(monkeypatch):
    languages._language_ranker.cache_clear()
    monkeypatch.setitem(sys.modules, "py3langid.langid", None)
    assert unknown_language("Het raam staat open.", []) is None
    assert unknown_language("The window was open.", ["en"]) is None
    with pytest.raises(ImportError, match="pip install py3langid"):
        unknown_language("Het raam staat open.", ["en"])
