"""`edgewise score` against the stored figures of the official scripts."""

import json
from pathlib import Path

import official_fixtures as fixtures
import pytest
import tiny

OFFICIAL = json.loads(Path(__file__).with_name("official_figures.json").read_text())
SQUAD_NAMES = {
    "exact": "em",
    "f1": "f1",
    "HasAns_exact": "has_answer_em",
    "HasAns_f1": "has_answer_f1",
    "NoAns_exact": "no_answer_em",
}


@pytest.fixture
def score(run, tmp_path):
    def command(metric, *contents, write=json.dumps):
        paths = [tmp_path / name for name in ("predictions", "references")[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(write(content), encoding="utf-8")
        return run("score", metric, *paths).json()

    return command


def assert_official(name, scores, scale=1, decimals=12):
    figures = OFFICIAL[name]["figures"]
    assert {key: scale * scores[key] for key in figures} == pytest.approx(figures, abs=0.51 * 10**-decimals)


def test_hotpotqa(score):
    assert_official("hotpotqa", score("hotpotqa", *fixtures.hotpotqa()))


def test_2wiki(score, tmp_path):
    tiny.write_jsonl(tmp_path / "id_aliases.json", fixtures.ALIASES)
    assert_official("2wiki", score("2wiki", *fixtures.two_wiki()), scale=100, decimals=2)


def test_musique(score):
    assert_official("musique", score("musique", *fixtures.musique()), decimals=3)


def test_squad(score):
    scores = score("squad", *fixtures.squad())
    figures = OFFICIAL["squad"]["figures"]
    assert {key: 100 * scores[ours] for key, ours in SQUAD_NAMES.items()} == pytest.approx(
        {key: figures[key] for key in SQUAD_NAMES}
    )


def test_propara(score):
    assert score("propara", *fixtures.propara(), write="\n".join) == OFFICIAL["propara"]["figures"]


def test_trips_verifiability(score):
    assert_official("trip", score("trip", fixtures.trip()))
