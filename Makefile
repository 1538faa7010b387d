PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs pango

demo: $(BIN)/reportgen pango
	$(BIN)/reportgen build analyses/penguins.yaml analyses/pbmc700.yaml -o out

test: .venv/.dev pango
	-scripts/install-system.sh poppler
	$(BIN)/pytest -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(BIN)/reportgen
	$(BIN)/python -m reportgen.reference docs/reference

pango: $(BIN)/reportgen
	@$(BIN)/python -c "import weasyprint" >/dev/null 2>&1 || scripts/install-system.sh pango

$(BIN)/reportgen: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/.dev: $(BIN)/reportgen
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@
