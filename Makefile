# Each target sets up what it needs in .venv.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
PARALLEL := -n auto --maxprocesses 4
TRIAL := runs/trial-$(shell date +%Y%m%d-%H%M%S)

.PHONY: install demo trial test quick

install: .venv/installed

.venv/installed: setup.cfg .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	printf '客：昨日、冷蔵庫を注文しました。\n係員：ご注文を確認いたしました。\n客：いつ届きますか？\n' | $(BIN)/zp-hf analyze --format restored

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
