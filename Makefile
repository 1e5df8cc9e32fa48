PYTHON ?= python3
JOBS ?= 3
BIN := .venv/bin
SPREAD := --numprocesses $(JOBS) --dist loadfile --no-loadscope-reorder
PYTHON_ONLY := not browser and not services

.PHONY: run start cluster test test-quick test-all test-postgresql install lint pin

run: install
	@exec $(BIN)/python manage.py serve --demo $(ARGS)

start: install
	@exec $(BIN)/python manage.py start $(ARGS)

cluster: install
	@exec $(BIN)/python manage.py cluster --demo

test: install
	$(BIN)/python -m pytest $(SPREAD) -m '$(PYTHON_ONLY)' $(ARGS)

test-quick: install
	$(BIN)/python -m pytest $(SPREAD) -m '$(PYTHON_ONLY) and not slow' $(ARGS)

test-all: install
	$(BIN)/python -m pytest $(SPREAD) $(ARGS)

test-postgresql: install
	$(BIN)/python -m tests.postgresql $(SPREAD) -m 'postgresql or ($(PYTHON_ONLY))' $(ARGS)

install: .venv/installed

.venv/installed: requirements.txt requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Cutcard needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps -r requirements.txt -r requirements-dev.txt
	@touch $@

lint: install node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run
	npx --no-install biome ci static

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@

PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
pin:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --all-extras --group dev -c requirements.txt -o requirements-dev.txt
