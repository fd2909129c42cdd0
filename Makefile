# Each target sets up what it needs in .venv. The package accepts later torch releases; this is the tested one.
PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN := .venv/bin
PARALLEL := -n auto --maxprocesses 4
TRIAL := runs/trial-$(shell date +%Y%m%d-%H%M%S)

.PHONY: install trial test quick

install: .venv/installed

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet '$(TORCH)' --editable '.[dev]'
	touch $@

trial: install
	$(BIN)/zp-hf train analyzer --preset trial --output_dir $(TRIAL)
	echo '姉がパンを買った。すぐ食べた。' | $(BIN)/zp-hf analyze $(TRIAL) --format text

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -q $(PARALLEL)

quick: install
	OMP_NUM_THREADS=1 $(BIN)/pytest -q $(PARALLEL) -m "not slow"
