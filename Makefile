# Each target sets up .venv as far as it needs, and rebuilds the kernels that are stale.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# cython-lint and some tests look their tools up on the path.
export PATH := $(BIN):$(PATH)

.PHONY: demo test bench docs sanitize lint wheels check-platforms clean kernels
.NOTPARALLEL:

demo: .venv/has-build kernels
	"$(BIN)/python" -m gfcore.demo out

test: .venv/has-test kernels
	"$(BIN)/python" -m pytest -q $(ARGS)

bench: .venv/has-dev kernels
	"$(BIN)/python" -m pytest -q bench --benchmark-quiet $(ARGS)

docs: .venv/has-dev kernels
	"$(BIN)/python" docs/make_api.py

# The tests on a debug build under GCC's AddressSanitizer and UBSan, in a copy so that the kernels here stay as they are.
SANITIZED := build/sanitize
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize: .venv/has-test
	mkdir -p $(SANITIZED)
	tar -c --exclude='*.so' --exclude=__pycache__ gfcore gfcore_ext levels tests bench docs setup.py pyproject.toml \
		README.md LICENSE | tar -x -C $(SANITIZED)
	cd $(SANITIZED) && GFCORE_DEBUG=1 CFLAGS="$(SANITIZERS)" LDFLAGS="$(SANITIZERS)" \
		"$(BIN)/python" setup.py -q build_ext --inplace
	cd $(SANITIZED) && PYTHONPATH="$$PWD" GFCORE_SHARED="$${GFCORE_SHARED:-$(CURDIR)/../shared}" PYTHONMALLOC=malloc \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 "$(BIN)/python" -m pytest -q --capture=sys $(ARGS)

lint: .venv/has-dev kernels
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	find gfcore_ext -name '*.pyx' -o -name '*.pxd' | xargs "$(BIN)/cython-lint"
	"$(BIN)/mypy" --strict
	"$(BIN)/python" docs/make_api.py --check

# docs/platforms.md lists the compilers and emulators that these two need. TARGETS chooses among their parts.
wheels: .venv/has-wheels
	.ci/platforms/wheels $(TARGETS)

check-platforms: .venv/has-wheels
	.ci/platforms/check $(TARGETS)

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
