#!/usr/bin/env bash
# Usage: tests/package/fetched.sh BUILD_FOLDER
#
# Builds the last commit inside another project, through FetchContent. The finished build in
# BUILD_FOLDER gives only a broken profile, and the judge of its repair.

# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

judge=$(realpath "$1/proflint")
broken=$(realpath "$1/corpus/showcase.pb")
cd "$scratch"

# It is a release in name, so that hardening applies, and -O0 to be quick.
run 0 cmake -S "$root/tests/package/parent" -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O0 -DPROFLINT_WERROR=ON \
    "-DREPOSITORY=file://$root" "-DCOMMIT=$(git -C "$root" rev-parse HEAD)"
run 0 cmake --build build
mends "$judge" build/agent pprof

# Usage: flags_of SOURCE
flags_of() {
    run 0 jq -er ".[] | select(.file | endswith(\"$1\")) | .command" \
        build/compile_commands.json
}

# The parent's flags stand, and it gets none of ours.
flags_of /base/arena.c
prints -fstack-clash-protection
omits '-fstack-protector|FORTIFY'
flags_of /examples/agent.c
omits '-fstack-|-fcf-|-W|-std=|-fvisibility'

# It builds and installs nothing that it did not ask for.
program=build/_deps/proflint-build/proflint
[[ ! -e $program && ! -e build/_deps/proflint-src/.deps ]] || fail "more than the library was built"
run 0 cmake --install build --prefix installed
run 0 find installed -type f
[[ $output == installed/bin/agent ]] || fail "the parent installs $output"

# A part of another project has no gate by default.
run 0 cmake --build build --target proflint
mends "$judge" $program repair - -o -
run 2 env PATH=/nowhere $program gate
prints 'left out of this build \(-DPROFLINT_GATE=OFF\)'
