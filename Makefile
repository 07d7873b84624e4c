PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
EVERY_EXTRA := bench,deepl,dev,documents,evaluate,opensearch,parser,report,serve,smt
DEMO := demo.iikae

.PHONY: demo test test-peers lint bench

demo: $(VENV)/.core
	$(BIN)/iikae index examples/phrasebook.tsv --store $(DEMO) --replace
	$(BIN)/iikae translate --input examples/routes.txt --store $(DEMO) --engine python:examples/stand_in.py:translate --explain

test: $(VENV)/.everything
	$(BIN)/pytest $(ARGS)

# Weblate, LibreTranslate and llama.cpp themselves. They take long to install.
test-peers: $(VENV)/.everything
	IIKAE_TEST_PEERS=1 $(BIN)/pytest tests/peers $(ARGS)

lint: $(VENV)/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# For example: make bench ARGS="--corpus sentences.txt --inputs inputs.txt"
bench: $(VENV)/.everything
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.everything: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[$(EVERY_EXTRA)]'
	touch $@ $(VENV)/.core

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)
