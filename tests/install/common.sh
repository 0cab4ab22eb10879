# shellcheck shell=bash
# What the tests share: a scratch folder outside the checkout, with the manual's programs in it.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
awk '/^```c$/ {file = "example" ++count ".c"; next} /^```/ {file = ""} file {print > file}' \
    "$root/docs/library.md"
cp "$root/assets/rocket.jpg" photo.jpg

# needs PROGRAM...: skips the test without them, except in CI.
needs() {
    type -P "$@" >/dev/null && return
    echo "One of these is missing: $*"
    [[ ${CI:-} ]] && exit 1
    exit 77
}

# build_with_cmake LINE...: builds the first program in a project that gets Quadrille by those lines.
build_with_cmake() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(outside C)' "$@" \
        'add_executable(example example1.c)' \
        'target_link_libraries(example PRIVATE quadrille::quadrille)' >CMakeLists.txt
    cmake -S . -B outside --log-level=WARNING -DCMAKE_BUILD_TYPE=None # the quickest to compile
    cmake --build outside --parallel "$(nproc)" >/dev/null
}

# paints COMMAND...: it writes painted.png.
paints() {
    rm -f painted.png
    "$@"
    file painted.png | grep 'PNG image data, 640 x 427'
}
