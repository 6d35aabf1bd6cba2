# What `wheels` and `check` share: each target's Python, and one way to build a wheel. They run on x86-64 Linux.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
checkout=$PWD
work=$checkout/build/platforms
export PATH=$checkout/.venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
mkdir -p "$work"

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }
fail() { echo "$1" >&2; exit 1; }

# need PROGRAM PACKAGES: stops unless the program is installed.
need() { command -v "$1" >/dev/null || fail "$1 is missing. Install $2; docs/platforms.md lists all that is needed."; }

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() { "${@:2}" >"$work/$1.log" 2>&1 || { tail -n 40 "$work/$1.log"; fail "See $work/$1.log"; }; }

# fetch_python NAME: puts conda-forge's Python for a target in $work/NAME, once.
fetch_python() {
    local prefix=$work/$1 wanted
    [ ! -e "$prefix/fetched" ] || return 0
    case $1 in
        python-windows) wanted=(--platform win-64 python=3.11) ;;
        python-aarch64) wanted=(--platform linux-aarch64 python=3.11) ;;
        python-macos) wanted=(--platform osx-arm64 --no-deps python=3.11) ;;
        python-3.14) wanted=('python=3.14.*=*_cp314' pip) ;;
        python-3.14t) wanted=('python=3.14.*=*_cp314t' pip) ;;
    esac
    need micromamba micromamba
    rm -rf "$prefix"
    quietly "$1" micromamba create -y -p "$prefix" --override-channels -c conda-forge "${wanted[@]}"
    # Some packages are put where Linux would have them, and Wine cannot tell that folder from Lib.
    [ "$1" != python-windows ] || rm -rf "$prefix/lib"
    touch "$prefix/fetched"
}

# build_wheel NAME COMPILER [PYTHON]: leaves a wheel in $work/NAME/dist. All targets share the C in build/cython.
build_wheel() {
    local folder=$work/$1
    rm -rf "$folder"
    mkdir -p "$folder"
    printf '[build]\nbuild_base = %s\n[build_ext]\nparallel = %s\n' "$folder" "${JOBS:-$(nproc)}" >"$folder/setup.cfg"
    # LDSHARED is given whole, since Python's own may name folders of this computer.
    DIST_EXTRA_CONFIG=$folder/setup.cfg CC="$(command -v ccache || true) $2" LDSHARED="$2 -shared -s" \
        quietly "$1" "${3:-python}" -m build --wheel --no-isolation --outdir "$folder/dist"
}
