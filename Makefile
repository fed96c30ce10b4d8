PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint envs/pins.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

.PHONY: all test test-slow lint benchmark docs pins settings

all: .venv/installed
	$(BIN)/python -m sensillum run $(ARGS)

test: .venv/installed-test
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/installed-test
	$(PYTEST) -m slow $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/python -m snakefmt --check Snakefile workflow/rules
	$(BIN)/python -m snakemake --lint

benchmark: .venv/installed-test .venv/installed-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

# The gallery shows the run in RESULTS or, without that, a new one.
docs: .venv/installed-docs $(if $(RESULTS),,all)
	rm -rf site
	$(BIN)/python -m sphinx --quiet --fail-on-warning --conf-dir docs/site \
		--define "results=$(or $(RESULTS),results)" docs site

# Rewrites config.yaml from the settings model.
settings: .venv/installed
	$(BIN)/python -m sensillum.studies > config.yaml

# uv's lock files hold URLs, and this list does not. Add ARGS=--upgrade for newer versions.
pins: .venv/installed-pins
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate \
		--python-version 3.11.0 pyproject.toml --output-file envs/pins.txt $(ARGS)

.venv/installed: pyproject.toml envs/pins.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sensillum needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) --editable '.[$*]'
	touch $@
