# Needs only Python 3.11+ and make. uv is fetched into .tools when it is not installed.

PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --frozen
PYTEST := $(RUN) pytest --numprocesses auto --maxprocesses 4 --dist loadfile
WIDE := tests/everywhere tests/bad_input tests/browser tests/harnesses tests/installing tests/operations

# Without .pyc files, every process of a test run compiles Django and the tests again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test test-wide test-all harnesses lint wheel

run: $(UV)  ## Serve. Pass flags as ARGS="--port 9000".
	@$(RUN) --no-dev watchkeep serve $(ARGS)

demo: $(UV)  ## Serve, with a sample workspace and scripted agents.
	@$(RUN) --no-dev watchkeep serve --demo $(ARGS)

test: $(UV)  ## On SQLite, or on the PostgreSQL of DATABASE_URL.
	$(PYTEST) $(addprefix --ignore=,$(WIDE)) $(ARGS)

test-wide: $(UV)  ## The rest: every route for every role, a browser, real harnesses, installs, faults.
	$(PYTEST) $(WIDE) $(ARGS)

test-all: $(UV)  ## Both, in less time than one after the other.
	$(PYTEST) $(ARGS)

harnesses:  ## The real Claude Code, Codex and Gemini CLI, for the tests that otherwise skip.
	npm ci --prefix tests/harnesses

lint: $(UV)
	$(UV) lock --check
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) django-admin makemigrations --check --dry-run --settings tests.settings

wheel: $(UV)
	$(UV) build --wheel

# Debian's Python can come without venv's pip, or with a pip of its own.
.tools/bin/uv:
	@echo "Fetching uv into .tools"
	@{ $(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet uv; } \
		|| { rm -rf .tools && $(PYTHON) -m pip install --quiet --target .tools uv; } \
		|| { echo "Could not fetch uv. Install python3-venv or uv, then run make again."; exit 1; }
