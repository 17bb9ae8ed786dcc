PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-quick lint

run: .venv/app.stamp
	$(BIN)/spanseed $(ARGS)

test: .venv/dev.stamp
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

WITH_MODELS := engine/methods engine/neural workflows/concepts workflows/live workflows/training \
	$(addprefix engine/test_,distillation.py linking.py nested.py)

# What needs no browser, no server and no model.
test-quick:
	$(MAKE) test ARGS="tests/engine tests/storage tests/ui tests/workflows \
		$(addprefix --ignore tests/,$(WITH_MODELS))"

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --num-workers 2 spanseed streamlit_app.py
	$(BIN)/lint-imports

.venv/app.stamp: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "spanseed needs Python 3.11 or newer. Try: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -c constraints.txt -e .
	@touch $@

.venv/dev.stamp: .venv/app.stamp
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	@touch $@
