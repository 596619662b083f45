# shellcheck shell=bash
# Shared by the scripts: installs what is missing, and builds. All of it talks on standard error.

# shellcheck disable=SC2034 # for the scripts that source this one
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

has() { command -v "$1" >/dev/null; }

can_build() {
    has cc && has cmake && { has make || has ninja; } && has pkg-config &&
        pkg-config --exists gmp jansson ncursesw sqlite3 &&
        { pkg-config --exists lua5.4 || pkg-config --atleast-version 5.4 lua; }
}

# Prints the first Python that has pytest.
python_with_pytest() {
    local python
    for python in /usr/bin/python3 python3; do
        "$python" -c 'import pytest' 2>/dev/null && echo "$python" && return
    done
    return 1
}

can_test() { can_build && has c++ && pkg-config --exists cmocka && python_with_pytest >/dev/null; }

is_debian() { has apt-get && has dpkg-query; }

# Installs those of the Debian packages that are missing.
install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        has sudo || { echo "As root, run: apt-get install ${missing[*]}" >&2 && return 2; }
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true # one stale source need not stop us
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        --no-install-recommends "${missing[@]}" </dev/null >&2
}

name_packages() {
    cat >&2 <<'TEXT'
backtrack needs GCC or Clang, CMake 3.18, make, pkg-config, GMP, jansson, ncursesw, SQLite and Lua 5.4.
For GPUs it needs the OpenCL headers too.
Its tests also need a C++ compiler, cmocka and pytest. Install them, and run this again:
  Fedora    dnf install gcc gcc-c++ cmake make pkgconf gmp-devel jansson-devel ncurses-devel lua-devel sqlite-devel libcmocka-devel python3-pytest
  Arch      pacman -S gcc cmake make pkgconf gmp jansson ncurses lua sqlite cmocka python-pytest
  Alpine    apk add build-base cmake pkgconf gmp-dev jansson-dev ncurses-dev lua5.4-dev sqlite-dev cmocka-dev py3-pytest
  Homebrew  brew install cmake pkgconf gmp jansson ncurses lua sqlite cmocka pytest
TEXT
    return 2
}

prepare_build() {
    can_build && return
    is_debian || name_packages
    install_packages gcc libc6-dev make cmake pkg-config libgmp-dev libjansson-dev libncurses-dev \
        liblua5.4-dev libsqlite3-dev opencl-c-headers
}

prepare_tests() {
    prepare_build
    if ! is_debian; then
        can_test || name_packages
        return
    fi
    local packages=(g++ libcmocka-dev python3-pytest python3-pytest-xdist libsimde-dev tmux ncurses-term graphviz
        libopenmpi-dev openmpi-bin opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd oclgrind
        python3-dev git dpkg-dev file mandoc zsh fish lua5.4 locales)
    [ "$(uname -m)" != x86_64 ] || packages+=(qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
    # Ubuntu has no Chromium but a snap, so there the page's tests are skipped.
    grep -q '^ID=ubuntu' /etc/os-release || packages+=(chromium chromium-driver firefox-esr python3-selenium)
    install_packages "${packages[@]}"
    # Debian 12 has neither geckodriver nor scikit-build-core, and conda-forge has.
    if ! has geckodriver && [ ! -e "$root/build/geckodriver/bin/geckodriver" ] && has micromamba; then
        quietly micromamba create -y -p "$root/build/geckodriver" -c conda-forge geckodriver
    fi
    if [ ! -e "$root/build/packaging/bin/python" ] && has micromamba; then
        quietly micromamba create -y -p "$root/build/packaging" -c conda-forge \
            python=3.12 pip python-build scikit-build-core numpy
    fi
}

# Sets `fixed_addresses`, under which to run a sanitized program. Older sanitizers cannot cope with
# the wider address randomisation of newer kernels.
prepare_sanitizers() {
    if is_debian; then
        install_packages clang
        install_packages "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
    fi
    fixed_addresses=(setarch -R)
    setarch -R true 2>/dev/null || fixed_addresses=(env)
}

prepare_npm() {
    has npm || ! is_debian || install_packages nodejs npm
    [ "$root/web/node_modules" -nt "$root/web/package-lock.json" ] ||
        (cd "$root/web" && quietly npm ci --no-audit --no-fund)
}

prepare_linters() {
    if is_debian; then
        install_packages git clang clang-format clang-tidy mypy shellcheck lua-check
    fi
    prepare_npm
    # Debian 12 has no ruff, and conda-forge has.
    PATH=$PATH:$root/build/ruff/bin
    if ! has ruff && has micromamba; then
        quietly micromamba create -y -p "$root/build/ruff" -c conda-forge ruff
    fi
    has ruff || { echo "Install ruff or micromamba, and run this again." >&2 && return 2; }
}

cpus() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1 </dev/null) || { echo "$log" >&2 && return 2; }
}

# Usage: build_tests FOLDER [CMAKE_OPTION...]
build_tests() {
    quietly cmake -S "$root" -B "$1" -DBACKTRACK_TESTS=ON "${@:2}"
    quietly cmake --build "$1" --parallel "$(cpus)"
}

# Usage: run_pytest BUILD_FOLDER [PYTEST_OPTION...]
# Many tests wait for a time limit or a lock, so there is one worker more than there are cores.
run_pytest() {
    local python workers=()
    python=$(python_with_pytest)
    ! "$python" -c 'import xdist' 2>/dev/null || workers=(-n $(($(cpus) + 1)))
    (cd "$root" && BACKTRACK_BUILD=$1 "$python" -m pytest -q "${workers[@]}" "${@:2}")
}
