# Any Python 3 will do here. It only installs uv, which finds or downloads the Python of .python-version.
PYTHON ?= python3
VERSION := $(shell cat .python-version)
BIN := .venv/bin
UV := .uv/bin/uv
PINS := .uv/pins.txt
# Given on standard input, an installed checkout is not built again, so later starts need no network.
INSTALL := $(UV) pip install --python .venv --compile-bytecode --constraints $(PINS) --requirements -

.PHONY: run test bench screenshots install install-test lock

run: install
	$(BIN)/vowelscope serve

test: install-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

bench: install-test
	$(BIN)/python -m benchmarks $(ROWS)

screenshots: install-test
	$(BIN)/python -m benchmarks.screenshots

install: $(PINS) $(BIN)/python$(VERSION)
	echo '-e .' | $(INSTALL)

install-test: $(PINS) $(BIN)/python$(VERSION)
	echo '-e .[test]' | $(INSTALL)

lock: $(PINS)
	echo '-e .[cluster,demo,rebuild,test]' | $(UV) pip compile - --quiet --upgrade --universal --no-annotate \
		--python $(VERSION) --custom-compile-command 'make lock' --output-file requirements.txt

# Replaces an environment of another Python.
$(BIN)/python$(VERSION): | $(PINS)
	$(UV) venv --clear .venv

# The lock as constraints, which add no package: no test tools, and no CUDA libraries beside PyTorch's CPU build.
# Python starts outside the checkout, since inside it pyenv refuses unless it has the version in .python-version.
$(PINS): requirements.txt
	cd / && $(PYTHON) -m venv --clear "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet $$(grep -o '^uv==[0-9.]*' requirements.txt)
	grep == requirements.txt > $@
