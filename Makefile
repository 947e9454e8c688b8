PYTHON ?= python3
BIN := .venv/bin
PACKAGES := bench conf estimators reports simulations
UV ?= build/uv/bin/uv
TESTS ?= -n 2 --dist loadfile

.PHONY: reproduce test lowest wheel lint types soak calibration docs setup

reproduce: setup
	$(BIN)/shrinklab reproduce

test: setup
	$(BIN)/pytest -n 2 --dist loadfile

# pip cannot pick the lowest versions.
lowest: $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) build/lowest
	$(UV) pip install --quiet --python build/lowest --resolution lowest-direct --editable '.[test]'
	build/lowest/bin/pytest $(TESTS)

wheel:
	PYTHON=$(PYTHON) .ci/wheel

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache

# mypy finds a package by its folder, so lay the folders out as they are installed.
types: setup
	mkdir -p build/types/shrinklab
	for package in $(PACKAGES); do ln -sfn ../../../$$package build/types/shrinklab/$$package; done
	MYPYPATH=build/types $(BIN)/mypy $(addprefix -p shrinklab.,$(PACKAGES))

soak: setup
	PYTHONPATH=tests $(BIN)/python tests/bench/execution/soak.py

calibration: setup
	PYTHONPATH=tests $(BIN)/python tests/calibration/intervals.py
	PYTHONPATH=tests $(BIN)/python tests/calibration/coefficients.py
	PYTHONPATH=tests $(BIN)/python tests/calibration/roots.py
	$(BIN)/python tests/calibration/jumps.py

docs: setup
	$(BIN)/shrinklab reproduce --out build/results
	$(BIN)/python docs/refresh_verdicts.py build/results
	$(BIN)/python docs/refresh_gallery.py build/gallery

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

build/uv/bin/uv:
	$(PYTHON) -m venv build/uv
	build/uv/bin/pip install --quiet uv
