PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALLED_DEV := .venv/installed-dev
NODE_MODULES := frontend/node_modules/.package-lock.json
BUNDLE := server/tdlab_server/static/index.html
FRONTEND := $(shell find frontend/src frontend/public) $(wildcard frontend/*.html frontend/*.ts)

.PHONY: run test lint format generate bench wheel

run: $(INSTALLED) $(BUNDLE)
	$(BIN)/tdlab serve $(ARGS)

test: $(INSTALLED_DEV) $(BUNDLE)
	$(BIN)/python -m scripts.programs
	cd frontend && npm test
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	cd frontend && npm run check
	$(BIN)/python -m scripts.generate --check

format: $(INSTALLED_DEV)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	cd frontend && npm run format

generate: $(INSTALLED_DEV)
	$(BIN)/python -m scripts.generate

bench: $(INSTALLED_DEV) $(BUNDLE)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --group peers
	$(BIN)/python -m scripts.programs
	$(BIN)/python -m benchmarks $(ARGS)

wheel: $(INSTALLED_DEV)
	$(BIN)/python -m build

$(NODE_MODULES): frontend/package-lock.json
	cd frontend && npm ci

$(BUNDLE): $(NODE_MODULES) $(FRONTEND)
	cd frontend && npm run build

$(INSTALLED): pyproject.toml constraints.txt | $(BUNDLE)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --constraint constraints.txt --editable .
	touch $@

$(INSTALLED_DEV): $(INSTALLED)
	$(BIN)/python -m pip install --constraint constraints.txt --group dev --editable ".[atari,cluster,matplotlib,notebook]"
	touch $@
