#!/usr/bin/env bash
# Builds Quadrille inside another project, from a git URL, and runs it with the source gone.
# FetchContent brings it in through add_subdirectory, so this covers both.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
needs git file

mkdir repository
cp -r "$root"/{CMakeLists.txt,cmake,glsl,src} repository
git -C repository init --quiet --initial-branch=main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet -m Sources

build_with_cmake 'include(FetchContent)' \
    "FetchContent_Declare(quadrille GIT_REPOSITORY file://$PWD/repository GIT_TAG main)" \
    'FetchContent_MakeAvailable(quadrille)'
rm -rf repository outside/_deps/quadrille-src
paints outside/example
paints outside/_deps/quadrille-build/quadrille segment photo.jpg -o painted.png --optimize none
