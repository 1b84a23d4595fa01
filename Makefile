PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
FOLDERS = modeling data_builders metrics workflows
# Scripts import their neighbours by bare name, so mypy takes each folder of them apart.
SCRIPT_FOLDERS = benchmarks/ $(sort $(dir $(wildcard ready_made/*.py ready_made/*/*.py)))

.PHONY: demo test quality style wheel-check

demo: $(VENV)/installed
	$(BIN)/python train.py

test: $(VENV)/installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal

# mypy finds a package by its folders, and no folder here is named edgewise.
quality: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typing/edgewise
	$(foreach folder,$(FOLDERS),ln -sfn ../../../$(folder) build/typing/edgewise/$(folder);)
	MYPYPATH=build/typing $(BIN)/mypy -p edgewise
	for folder in $(SCRIPT_FOLDERS); do MYPYPATH=build/typing $(BIN)/mypy *.py $$folder*.py || exit 1; done

style: $(VENV)/installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

wheel-check: $(VENV)/installed
	.ci/check-wheel $(BIN)/python

$(VENV)/installed: setup.py constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install $(PIP_FLAGS) --constraint constraints.txt --editable ".[dev]"
	touch $@
