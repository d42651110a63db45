PYTHON ?= python3
BIN := .venv/bin
# mwparserfromhell has no wheel for the newest Pythons. This lets it install without a C compiler.
export WITH_EXTENSION ?= optional

.PHONY: run test sweeps soak mutants lint

run: .venv/.demo
	@$(BIN)/scribe run --or-demo

test: .venv/.test
	$(BIN)/pytest -n auto --dist worksteal -q

sweeps: .venv/.test
	$(BIN)/pytest -n auto -q -m sweep

soak: .venv/.test
	$(BIN)/pytest -n auto --maxschedchunk 1 -q tests/soak/long_games.py

SEED ?= 1
COUNT ?= 100
PATIENCE ?= 30
mutants: .venv/.mutants
	$(BIN)/python -m tests.soak.mutants --seed $(SEED) --count $(COUNT) --patience $(PATIENCE)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Nomic Scribe needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.demo: EXTRAS := demo
.venv/.test: EXTRAS := demo,test
.venv/.dev: EXTRAS := demo,test,dev,postgres
.venv/.mutants: EXTRAS := demo,test,mutants
.venv/.demo .venv/.test .venv/.dev .venv/.mutants: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$(EXTRAS)]"
	@touch $@
