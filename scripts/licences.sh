# shellcheck shell=bash
# The licences of everything that a release holds. Needs targets.sh, with a target in use.

# copyright_of SOURCE PACKAGE: Debian's statement of a library's licence.
copyright_of() {
    if [[ ${target:?} == linux-* ]]; then
        echo "${libraries:?}/usr/share/doc/$2/copyright"
    else
        echo "${targets_folder:?}/sources/$1/tree/debian/copyright"
    fi
}

# collect_licences FOLDER
collect_licences() {
    local folder=$1 docs=$libraries/usr/share/doc
    mkdir -p "$folder/gmp-source"
    cat >"$folder/README.txt" <<'END'
milu is under the MIT licence. This release also holds the work of others, each under the licence in
the file named here. Where those files point to /usr/share/common-licenses, the text is beside them.

END
    # list FILE SOURCE DESCRIPTION
    list() {
        cp --dereference -- "$2" "$folder/$1"
        printf '%-16s %s\n' "$1" "$3" >>"$folder/README.txt"
    }
    list gmp.txt "$(copyright_of gmp libgmp10)" \
        "GMP, a shared library that you may replace. Its source is in gmp-source."
    list jansson.txt "$(copyright_of jansson libjansson4)" "Jansson, for JSON"
    list xxhash.txt "$docs/libxxhash-dev/copyright" "xxHash, for checksums"
    list random123.txt "$docs/librandom123-dev/copyright" "Random123, for Monte Carlo"
    list opencl.txt "$docs/opencl-c-headers/copyright" "Khronos's OpenCL headers"
    list gcc.txt /usr/share/doc/gcc-12-base/copyright \
        "GCC's runtime and libgomp, under the GCC Runtime Library Exception"
    list cuda.txt "${cuda_images:?}/LICENSE" "What NVIDIA's compiler put into the GPU kernels"
    if [[ $target == linux-* ]]; then
        list openssl.txt "$docs/libssl3/copyright" "OpenSSL, for SHA-256"
    else
        list mingw-w64.txt /usr/share/doc/mingw-w64-common/copyright "MinGW-w64's runtime and winpthreads"
    fi
    cp /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$folder"
    cp "$targets_folder"/sources/gmp/gmp_* "$folder/gmp-source"
}
