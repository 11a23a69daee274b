PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench screenshots

run: .venv/installed
	$(BIN)/vowelscope serve

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ROWS)

screenshots: .venv/installed
	$(BIN)/python -m benchmarks.screenshots

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
