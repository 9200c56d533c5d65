# Needs only Python 3.11+, git and make. Each target sets up what it uses, in .venv.
REPO ?= .
VENV ?= .venv
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile
PIN := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command 'make pins'

.PHONY: help analyze install test lint pins

help:
	@echo 'make analyze REPO=path [BASE=ref] [ARGS=flags]   write REPO/.code-context; needs no key'
	@echo 'make install                                     set up $(BIN)/code-context'
	@echo 'make test [ARGS=flags]                           run the tests'
	@echo 'make lint                                        check style, types and layers'
	@echo 'make pins                                        pin the dependencies of pyproject.toml; needs uv'

analyze: install
	@$(BIN)/code-context analyze "$(patsubst ~/%,$(HOME)/%,$(REPO))" $(if $(BASE),--base "$(BASE)") $(ARGS)

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -p support.no_skips -n auto --maxprocesses 8 -rfEs $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins:
	$(PIN) --output-file requirements.txt
	$(PIN) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

$(VENV)/.installed: requirements.txt pyproject.toml
	$(if $(PYTHON),,$(error Python 3.11 or later was not found. Install it, or pass PYTHON=/path/to/python))
	@echo 'Installing into $(VENV); this happens once.'
	@$(PYTHON) -m venv $(VENV)
	@$(PIP_INSTALL) --requirement requirements.txt --editable .
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	@echo 'Installing the test tools into $(VENV); this happens once.'
	@$(PIP_INSTALL) --requirement requirements-dev.txt
	@touch $@
