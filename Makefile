# Each target sets up .venv as far as it needs, and rebuilds the kernels that are stale.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# cython-lint and some tests look their tools up on the path.
export PATH := $(BIN):$(PATH)

.PHONY: demo test bench lint clean kernels
.NOTPARALLEL:

demo: .venv/has-build kernels
	"$(BIN)/python" -m gfcore.demo out

test: .venv/has-test kernels
	"$(BIN)/python" -m pytest -q $(ARGS)

bench: .venv/has-dev kernels
	"$(BIN)/python" -m pytest -q bench --benchmark-quiet $(ARGS)

lint: .venv/has-dev
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	find gfcore_ext -name '*.pyx' -o -name '*.pxd' | xargs "$(BIN)/cython-lint"
	"$(BIN)/mypy" --strict

kernels: .venv/has-build
	"$(BIN)/python" setup.py -q build_ext --inplace

clean:
	rm -rf build dist out
	find gfcore_ext -name '*.so' -delete

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# Installs one extra. The kernels are left to the target above: pip would compile them in a folder that it throws away.
.venv/has-%: pyproject.toml | .venv/pyvenv.cfg
	GFCORE_KERNELS=none "$(BIN)/python" -m pip install -q --disable-pip-version-check -e ".[$*]"
	@touch $@ .venv/has-build $(if $(filter dev,$*),.venv/has-test)
