BIN := .venv/bin
# scripts/install-servers.sh unpacks the servers here for a user who may not install packages.
export L10N_SERVERS_ROOT := $(CURDIR)/.venv/servers
# The lock files hold versions and hashes but no addresses, so they work with any mirror. Releases must be two days old.
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header \
	--no-annotate --exclude-newer "2 days"

.PHONY: help run test lint format proto lock bench chaos stored-data servers

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-11s %s\n", $$1, $$2}' Makefile

run: .venv/run-ready servers ## Start everything on loopback (ARGS="--port 9000")
	@exec $(BIN)/l10n-admin up $(ARGS)

test: .venv/dev-ready .venv/generator-ready servers ## Run the tests on real PostgreSQL and NATS (ARGS="-k export")
	@scripts/install-oidc-provider.sh
	@scripts/install-oracles.sh
	@scripts/install-browser.sh
	@scripts/install-kustomize.sh
	$(BIN)/pytest $(ARGS)

lint: .venv/dev-ready ## Check style, types, imports, protos and generated code
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/python scripts/generate_protos.py --check

format: .venv/dev-ready ## Format the code and the protos
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(BIN)/buf format --write proto

proto: .venv/dev-ready ## Generate libs/l10n_proto from proto/
	$(BIN)/python scripts/generate_protos.py

lock: $(BIN)/uv ## Bring the lock files in line with pyproject.toml
	$(COMPILE) pyproject.toml --output-file requirements.lock
	$(COMPILE) pyproject.toml --group dev --constraint requirements.lock --output-file requirements-dev.lock
	$(COMPILE) --group generator --output-file tests/conformance/generator.lock

bench: .venv/dev-ready servers ## Time the product (ARGS="--help")
	$(BIN)/python -m benchmarks $(ARGS)

chaos: .venv/dev-ready servers ## Kill each program under load, and check that nothing is lost (ARGS="--help")
	$(BIN)/python -m tests.chaos $(ARGS)

stored-data: .venv/dev-ready servers ## Write this version's fixture of stored data, before it is released
	$(BIN)/python -m tests.stored_data

servers:
	@scripts/install-servers.sh

$(BIN)/uv:
	@scripts/create-venv.sh

.venv/run-ready: requirements.lock
.venv/dev-ready: requirements-dev.lock
.venv/run-ready .venv/dev-ready: pyproject.toml | $(BIN)/uv
	@echo "Installing the Python packages of $(filter %.lock,$^) into .venv"
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --require-hashes --requirement $(filter %.lock,$^)
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --editable .
	@touch $@

.venv/generator-ready: tests/conformance/generator.lock | $(BIN)/uv
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --target .venv/generator --require-hashes --requirement $<
	@touch $@
