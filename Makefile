# Every target makes the virtual environment that it needs.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BENCHMARKS := replay lookup inbox docs reading service
LLAMA_SERVER ?= llama-server
TINY_MODEL := .cache/model/tiny.gguf
SCHEMAS := .cache/octokit/node_modules/@octokit/graphql-schema

.PHONY: install demo test test-fast test-model lint bench soak lab accuracy compatibility requirements

install: $(VENV)/.test

demo: $(VENV)/.test
	@$(BIN)/python -m tools.demo

# Tests start hundreds of processes, which would each compile the package where Python may not write bytecode.
test: $(VENV)/.test $(SCHEMAS)
	@$(BIN)/python -m compileall -q bot
	$(BIN)/python -m pytest --quiet --numprocesses auto --dist worksteal $(ARGS)

test-fast:
	@$(MAKE) --no-print-directory test ARGS='-m "not slow" $(ARGS)'

# The review against a real server. llama.cpp is in conda-forge and Homebrew; the model is a download of 270 MB.
test-model: $(VENV)/.test $(TINY_MODEL)
	@command -v $(LLAMA_SERVER) >/dev/null || { echo "Install llama.cpp, or name its server: make test-model LLAMA_SERVER=PATH"; exit 1; }
	LLAMA_SERVER=$(LLAMA_SERVER) TINY_MODEL=$(TINY_MODEL) $(BIN)/python -m pytest --quiet tests/review/real_model.py $(ARGS)

$(TINY_MODEL):
	$(PYTHON) -m venv .cache/model/venv
	.cache/model/venv/bin/pip install --quiet --disable-pip-version-check gguf huggingface_hub ml_dtypes safetensors
	.cache/model/venv/bin/python tools/tiny_model.py $@

# GitHub's published API description, GraphQL schema and example payloads, against which the stand-in is checked.
$(SCHEMAS):
	@! command -v npm >/dev/null || npm install --prefix .cache/octokit --no-save --no-package-lock --no-audit --no-fund \
		--ignore-scripts --loglevel error @octokit/openapi@24.0.0 @octokit/openapi-webhooks@12.1.0 \
		@octokit/webhooks-examples@7.6.1 @octokit/graphql-schema@16.0.0

lint: $(VENV)/.test $(VENV)/.lint $(VENV)/.ocr
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports

bench: $(VENV)/.test $(VENV)/.tools $(SCHEMAS)
	@for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m tools.benchmarks.$$name || exit; done

soak: $(VENV)/.test $(SCHEMAS)
	$(BIN)/python -m tools.soak $(ARGS)

lab: $(VENV)/.test $(VENV)/.lab
	$(BIN)/python -m tools.lab $(ARGS)

accuracy: $(VENV)/.test $(VENV)/.tools
	@test -n "$(CRAWL)" || { echo "Give a clone of github.com/PFCCLab/PaddleLens: make accuracy CRAWL=DIR" >&2; exit 2; }
	$(BIN)/python -m tools.evaluate "$(CRAWL)" $(ARGS)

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
