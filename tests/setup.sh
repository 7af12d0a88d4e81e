# shellcheck shell=sh
# Installs what a script lacks. Sourced by ./run and the scripts of this folder.

have() {
    command -v "$1" >/dev/null 2>&1
}

# need COMMAND PACKAGE...: installs the Debian packages unless the command is there.
need() {
    have "$1" && return
    wanted=$1
    shift
    elevate=
    [ "$(id -u)" = 0 ] || elevate=sudo
    if ! have apt-get || ! have "${elevate:-env}"; then
        echo "$wanted is missing, and cannot be installed from here. On Debian it comes with: $*" >&2
        exit 1
    fi
    echo "Installing $*" >&2
    $elevate apt-get update -qq >&2
    $elevate env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_rust() {
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    need cc build-essential
    if ! have cargo; then
        need curl curl ca-certificates
        echo "Installing Rust with rustup" >&2
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
    fi
    if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
        rustup target add wasm32-unknown-unknown >&2
    fi
}

# need_release ROOT: builds that checkout and exports TILEWALL_BIN, unless it is set already.
need_release() {
    if [ -z "${TILEWALL_BIN:-}" ]; then
        "$1/run" --version >&2
        export TILEWALL_BIN="${CARGO_TARGET_DIR:-$1/target}/release/tilewall"
    fi
}

# Unless there is a Chromium, installs its headless shell, or the full browser where the shell is
# not packaged.
need_chromium() {
    have "${CHROMIUM:-chromium}" ||
        (need chromium-headless-shell chromium-headless-shell fonts-noto-cjk) ||
        need chromium chromium fonts-noto-cjk
}

# Installs the system packages that `tests/lint` needs.
need_linters() {
    need shellcheck shellcheck
    need npm npm
    need python3 python3
    python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3-venv
}

# Installs the browser tests' packages. Call it from the root of the checkout.
need_browser_packages() {
    need npm npm
    npm ls --prefix tests/browser >/dev/null 2>&1 || npm ci --prefix tests/browser --no-audit --no-fund
}

# Exports TILEWALL_BIN as a debug build, unless it is set already.
need_debug_build() {
    if [ -z "${TILEWALL_BIN:-}" ]; then
        need_rust
        cargo build --locked
        export TILEWALL_BIN="${CARGO_TARGET_DIR:-$PWD/target}/debug/tilewall"
    fi
}

need_browser_tests() {
    need_browser_packages
    need_debug_build
}
