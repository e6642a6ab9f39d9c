# Every target makes the virtual environment that it needs.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BENCHMARKS := reading service lookup index replay screenshots

.PHONY: install demo test lint bench soak lab accuracy compatibility requirements

install: $(VENV)/.test

demo: $(VENV)/.test
	@$(BIN)/python -m tools.demo

# Tests start hundreds of processes, which would each compile the package where Python may not write bytecode.
test: $(VENV)/.test
	@$(BIN)/python -m compileall -q bot
	$(BIN)/python -m pytest --quiet --numprocesses auto --dist worksteal $(ARGS)

lint: $(VENV)/.test $(VENV)/.lint $(VENV)/.ocr
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports

bench: $(VENV)/.test $(VENV)/.ocr
	@for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m tools.benchmarks.$$name || exit; done

soak: $(VENV)/.test
	$(BIN)/python -m tools.soak $(ARGS)

lab: $(VENV)/.test $(VENV)/.lab
	$(BIN)/python -m tools.lab $(ARGS)

accuracy: $(VENV)/.test
	$(BIN)/python -m tools.accuracy

compatibility: $(VENV)/.test
	$(BIN)/python -m tools.wheels

# Pins for every Python and system that a platform may use.
requirements: $(VENV)/.lab
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.txt $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

# A stamp for each extra. The pins make sure that what is tested is what is deployed.
.PRECIOUS: $(VENV)/.%
$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable '.[$*]'
	@touch $@
