#!/usr/bin/env bash
# Usage: tests/package/installed.sh BUILD_FOLDER
#
# Installs a finished build in each of three ways, outside the checkout, and uses it from there.

# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

build=$(realpath "$1")
cd "$scratch"
broken=$scratch/broken.pb
cp "$build/corpus/showcase.pb" "$broken"
cp -R "$root/examples" .

# Usage: check_tree PREFIX MANUAL ZSH_FOLDER
# Sets $libraries to the folder of the libraries.
check_tree() {
    local prefix=$1 file
    libraries=$(dirname "$(find "$prefix" -name libproflint.a)")
    for file in "$libraries"/libproflint.so{,.0} "$prefix/include/proflint.h" \
        "$prefix"/share/{"man/man1/$2","zsh/$3/_proflint",bash-completion/completions/proflint} \
        "$prefix"/share/{fish/vendor_completions.d/proflint.fish,proflint/nginx.conf} \
        "$prefix"/share/doc/proflint/{LICENSE,NOTICE,third-party/libiberty-dev.txt}; do
        [[ -s $file ]] || fail "there is no $file"
    done

    # Nothing leads back to the checkout, the build or the conda environment.
    run 1 grep -rlIF -e "$root" -e "$build" -e "$scratch" "$prefix"
    for file in "$prefix"/bin/* "$libraries/libproflint.so"; do
        run 0 readelf --dynamic "$file"
        omits 'RPATH|RUNPATH|NEEDED.*(/|utf8|upb|proto)'
    done

    mends "$prefix/bin/proflint" "$prefix/bin/proflint" repair - -o -
    run 2 "$prefix/bin/proflint" gate
    prints 'needs --upstream'
}

# Usage: check_agent PREFIX AGENT shared|static
check_agent() {
    run 0 readelf --dynamic "$2"
    if [[ $3 == shared ]]; then prints 'libproflint\.so\.0'; else omits libproflint; fi
    mends "$1/bin/proflint" env "LD_LIBRARY_PATH=$libraries" "$2" pprof
}

# Usage: compile PACKAGE PROGRAM SOURCE...
compile() {
    local flags
    flags=$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs "$1")
    # shellcheck disable=SC2086  # They are several words.
    run 0 "${CC:-cc}" -Wall -Wextra -Werror -rdynamic -o "$2" "${@:3}" $flags
}

echo "cmake --install, into a folder that is then moved"
run 0 cmake --install "$build" --prefix "$scratch/first"
mv first moved
prefix=$scratch/moved
check_tree "$prefix" proflint.1 site-functions

echo "The example, through find_package()"
run 0 cmake -S examples -B example-build "-DCMAKE_PREFIX_PATH=$prefix"
run 0 cmake --build example-build
check_agent "$prefix" example-build/agent shared
check_agent "$prefix" example-build/agent-static static
example-build/agent pprof <mended >again
run 0 cmp mended again
run 1 example-build/agent pprof <examples/agent.c
prints '^not uploaded: '

echo "The example, through pkg-config, in a host that has every one of our internal names"
{
    nm --defined-only --extern-only "$build/libproflint_internal.a" | awk 'NF == 3 { print $3 }'
    printf '%s\n' upb_Decode upb_Arena_Init rust_demangle_callback cplus_demangle_v3_callback
} | grep -v '^proflint_' | sort -u | sed 's/.*/const char &[1] = {0};/' >host.c
compile proflint agent examples/agent.c host.c
check_agent "$prefix" ./agent shared
compile proflint-static agent examples/agent.c host.c
check_agent "$prefix" ./agent static
run 0 env "PKG_CONFIG_PATH=$libraries/pkgconfig" pkg-config --static --libs proflint
prints '-lproflint .*-ldeflate'

echo "The tarball"
run 0 cpack --config "$build/CPackConfig.cmake" -G 'TGZ;DEB' -B packages
mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components 1
check_tree "$scratch/tarball" proflint.1 site-functions

echo "The .deb"
dpkg-deb --extract packages/*.deb deb
check_tree "$scratch/deb/usr" proflint.1.gz vendor-completions
compile proflint agent examples/agent.c
check_agent "$scratch/deb/usr" ./agent shared
run 0 dpkg-deb --field packages/*.deb Depends
omits -dev
readelf --dynamic deb/usr/bin/* "$libraries/libproflint.so" |
    sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sort -u >needed
while read -r library; do
    package=$(dpkg-query --search "*/$("${CC:-cc}" -print-multiarch)/$library")
    prints "(^| )${package%%:*}( |,|$)"
done <needed
