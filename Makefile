PYTHON ?= python3
BIN := .venv/bin
KIT ?= kit

.PHONY: demo test static-checks pytest kit

# Without bytecode, every process that the tests start would compile cotext again.
unexport PYTHONDONTWRITEBYTECODE

demo: .venv/installed
	$(BIN)/cotext build sample -o demo
	$(BIN)/python docs/demo.py demo

test: .venv/installed-for-tests
	$(MAKE) --jobs=2 static-checks pytest

static-checks: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# numba compiles first, or both workers would. A file's tests stay in one worker, since they share
# costly fixtures.
pytest: .venv/installed-for-tests
	$(BIN)/python -m tests.warm_up
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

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
# pip would compile bytecode on one core, and a third of it for tests and models that go unused.
# Some files are for later versions of Python, so `compileall` may fail on them.
.venv/installed-for-tests: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile torch==2.13.0
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	-$(BIN)/python -m compileall -qq -j 0 -x '/tests/|/transformers/models/' .venv/lib
	touch $@ .venv/installed
