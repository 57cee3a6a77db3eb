PYTHON ?= python3
BIN := .venv/bin
STYLESHEETS := $(wildcard static/css/*.css)
FORMAT_CSS := $(BIN)/css-beautify --indent-size 2 --end-with-newline --preserve-newlines --space-around-combinator \
	--disable-selector-separator-newline

# The tests and benchmarks start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-training lint format bench screenshots platforms

run: .venv/installed
	$(BIN)/siftwell serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 $(ARGS)

# Trains a tiny tagger from start to finish. It stands apart because it needs PyTorch.
test-training: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[train]'
	$(BIN)/python -m pytest tests/tagger/with_torch.py $(ARGS)

lint: export SIFTWELL_DATA_DIR := .venv/lint-data
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check templates
	@# css-beautify has no option to check, so its output is compared with each file.
	@for sheet in $(STYLESHEETS); do $(FORMAT_CSS) $$sheet | diff -u $$sheet - || exit 1; done
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/siftwell makemigrations --check --dry-run

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/djangofmt templates
	$(FORMAT_CSS) --replace $(STYLESHEETS)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.side_by_side $(ARGS)

# Makes the manual's pictures again, from the demo. It needs Chromium.
screenshots: .venv/installed-dev
	$(BIN)/python -m tests.screenshots

# Needs the package index. With another platform's name, mypy flags each call that Python lacks there.
platforms: export SIFTWELL_DATA_DIR := .venv/lint-data
platforms: .venv/installed-dev
	$(BIN)/mypy --platform win32 --cache-dir .venv/mypy-windows siftwell accounts screening sentences
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[platforms]'
	$(BIN)/python .ci/check_platforms.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/installed
