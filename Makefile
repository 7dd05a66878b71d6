PYTHON ?= python3
BIN := .venv/bin
KIT ?= kit

.PHONY: demo test kit

demo: .venv/installed
	$(BIN)/cotext build sample -o demo
	$(BIN)/python docs/demo.py demo

# A file's tests stay in one process, since they share costly fixtures.
test: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

# For a GPU machine without a network: see docs/gpu.md.
kit: .venv/installed-for-tests
	$(if $(DATA),,$(error name the raw data: make kit DATA=FOLDER KIT=FOLDER))
	$(BIN)/python -m benchmarks.gpu.kit "$(DATA)" "$(KIT)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

# The pin keeps test results comparable; the package itself takes any PyTorch from 2.11.
.venv/installed-for-tests: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
