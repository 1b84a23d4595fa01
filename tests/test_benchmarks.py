"""The benchmarks take hours, so these tests only show that each starts, and that the manual names real ones."""

import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCRIPTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("benchmarks/**/*.py"))
    if '__name__ == "__main__"' in path.read_text("utf-8")
]


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_benchmark_prints_its_help(name, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.setattr(sys, "argv", [name, "--help"])
    try:
        script = import_module(name)
    except ModuleNotFoundError as error:
        if error.name != "matplotlib":
            raise
        pytest.skip("plots need the dev extra")
    with pytest.raises(SystemExit, match=r"^0$"):
        script.main()
    assert script.__doc__.splitlines()[0] in capsys.readouterr().out


def test_the_results_name_each_benchmark_and_no_other():
    page = (ROOT / "docs/results.md").read_text("utf-8").replace("make paper-", "python -m benchmarks.papers.")
    named = re.findall(r"python -m (benchmarks[\w.]*\w)", page)
    assert set(named) == set(SCRIPTS)
