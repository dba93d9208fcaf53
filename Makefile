PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test test-lowest benchmark

run: $(VENV)/installed
	$(BIN)/ndcore app

test: $(VENV)/installed-dev
	bash .ci/install-browser $(BIN)/python
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest

# The same at the lower bounds of requirements.txt, in an environment of its own. It needs Python 3.11.
test-lowest:
	$(MAKE) test VENV=$(VENV)/lowest PINS="$(shell sed 's/>=/==/; s/,.*//' requirements.txt)"

benchmark: $(VENV)/installed-dev
	bash .ci/install-browser $(BIN)/python
	$(BIN)/python -m benchmarks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("ndcore needs Python 3.11 or later. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[dev]" $(PINS)
	touch $@ $(VENV)/installed
