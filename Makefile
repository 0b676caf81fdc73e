# Each target sets up what it needs, in .venv.

PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint speed quality

demo: .venv/product
	$(BIN)/modiste demo

test: .venv/tools
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These two need DATA and WORK folders: see docs/performance.md.
speed: .venv/rivals
	$(foreach part,speed scale,$(BIN)/python benchmarks/$(part).py "$(DATA)" "$(WORK)" &&) true

quality: .venv/rivals
	$(foreach part,photos imports fabrics outfits fidelity,$(BIN)/python benchmarks/$(part).py "$(DATA)" "$(WORK)" &&) true

.venv/rivals: .venv/product
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[benchmarks,cluster]"
	$(BIN)/python -m pip uninstall -q -y openvino-telemetry
	@echo > $@

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	@echo > $@

.venv/tools: .venv/product
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[dev]"
	@echo > $@
