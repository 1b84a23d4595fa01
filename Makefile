PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
OLDEST_VENV ?= build/oldest
FOLDERS = modeling data_builders metrics workflows
PAPERS = paper-git paper-breakpoint paper-mage
# These scripts import their neighbours by bare name, so mypy takes each folder of them apart.
SCRIPT_FOLDERS = docs/ examples/ $(sort $(dir $(wildcard scripts/remake/*/*.py)))

.PHONY: demo test test-oldest quality style docs wheel-check $(PAPERS)

demo: $(VENV)/installed
	$(BIN)/python train.py

test: $(VENV)/installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal

# The tests on the lower bounds in setup.py, in an environment of their own. Its torch is a download of several GB.
test-oldest: $(OLDEST_VENV)/installed
	$(OLDEST_VENV)/bin/pytest --numprocesses 2 --dist worksteal

# A paper's tables, as in: make paper-git FLAGS="--scale full --seeds 5"
$(PAPERS): paper-%: $(VENV)/installed
	$(BIN)/python -m benchmarks.papers.$* $(FLAGS)

quality: $(VENV)/installed build/typing/edgewise
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=build/typing $(BIN)/mypy -p edgewise -p benchmarks
	for folder in $(SCRIPT_FOLDERS); do MYPYPATH=build/typing $(BIN)/mypy *.py $$folder*.py || exit 1; done

style: $(VENV)/installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

docs: $(VENV)/installed build/typing/edgewise
	$(BIN)/mkdocs build

wheel-check: $(VENV)/installed
	.ci/check-wheel $(BIN)/python

# mypy and MkDocs find a package by its folders, and no folder here is named edgewise.
build/typing/edgewise:
	mkdir -p $@
	$(foreach folder,$(FOLDERS),ln -sfn ../../../$(folder) $@/$(folder);)

$(OLDEST_VENV)/installed: setup.py
	$(PYTHON) -m venv --clear $(OLDEST_VENV)
	grep -Eo '"[A-Za-z0-9_.-]+>=[0-9.]+' setup.py | sed 's/"//; s/>=/==/' >$(OLDEST_VENV)/bounds.txt
	$(OLDEST_VENV)/bin/pip install $(PIP_FLAGS) --constraint $(OLDEST_VENV)/bounds.txt --editable ".[test]"
	touch $@

$(VENV)/installed: setup.py constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install $(PIP_FLAGS) --constraint constraints.txt --editable ".[dev]"
	touch $@
