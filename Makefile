# Each target sets up what it needs, in .venv.

PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint

demo: .venv/product
	$(BIN)/modiste demo

test: .venv/tools
	$(BIN)/pytest -q

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	@echo > $@

.venv/tools: .venv/product
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[dev]"
	@echo > $@
