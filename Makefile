PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --constraint requirements.lock

.PHONY: demo test test-hermes test-wheel lint format lock train services services-stop

demo: .venv/.runtime ## Learn from the bundled messages and show the result
	@$(BIN)/mindprint demo

# Tests start the command many times, so bytecode is kept even where the environment turns it off.
# Left to itself, xdist runs the files with the fewest tests last, and those are the slowest.
test: .venv/.dev ## Run the tests
	PYTHONDONTWRITEBYTECODE= PYTHONPYCACHEPREFIX=$(CURDIR)/.tools/bytecode OMP_NUM_THREADS=1 \
		$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-wheel: $(UV) ## Run the demo from a built wheel, outside the checkout
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
		$(UV) build --quiet --out-dir "$$scratch" && \
		$(UV) venv --quiet --python $(PYTHON) "$$scratch/venv" && \
		$(UV) pip install --quiet --python "$$scratch/venv/bin/python" \
			--constraint requirements.lock "$$scratch"/*.whl && \
		cd "$$scratch" && venv/bin/mindprint demo

test-hermes: .venv/.dev ## Drive the memory provider with Hermes itself, which needs its own environment
	test -d .tools/hermes || $(UV) venv --quiet --python $(PYTHON) .tools/hermes
	$(UV) pip install --quiet --python .tools/hermes/bin/python hermes-agent==0.19.0
	TEST_HERMES_PYTHON=$(CURDIR)/.tools/hermes/bin/python $(BIN)/pytest tests/entrypoints/hosts -k hermes

lint: .venv/.dev ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy layers/common/mindprint $(wildcard functions benchmarks)
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

services: ## Install and start OpenSearch for the tests (needs micromamba)
	scripts/services start

services-stop:
	scripts/services stop

lock: $(UV) ## Pin the dependencies of pyproject.toml
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-annotate --extra aws \
		--group dev --custom-compile-command "make lock" pyproject.toml -o requirements.lock

ADAPTERS ?= reader changes verifier habits described_moves memory_lines

train: ## Rebuild the trained weights from training/data. Only this needs torch
	test -x .train/bin/python || $(PYTHON) -m venv .train
	.train/bin/python -m pip install --quiet torch==2.13.0 scikit-learn --editable .
	for name in $(ADAPTERS); do .train/bin/python training/fit_$$name.py || exit 1; done

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet "uv>=0.9,<1"

.venv/.runtime: pyproject.toml requirements.lock | $(UV)
	test -x $(BIN)/python || $(UV) venv --quiet --python $(PYTHON) .venv
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: .venv/.runtime
	$(INSTALL) --editable ".[aws]" --group dev
	@touch $@

-include deploy/targets.mk
