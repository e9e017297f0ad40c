# shellcheck shell=bash
# The systems that milu is released for, and how a Debian 12 machine builds for each. Needs build.sh.
#
# A target's folder holds `libraries`, a tree like /usr with what milu and its tests link, and for
# linux-x86_64 also `gcc`. cmake/toolchains/TARGET.cmake points CMake at them.

all_targets=(linux-x86_64 linux-arm64 windows-x86_64)
targets_folder=$(realpath -m -- "${MILU_TARGETS_DIR:-${root:?}/build-targets}")

# use_target TARGET: the functions below, and those of build.sh, then work for that target.
# shellcheck disable=SC2034 # the emulator is for the caller
use_target() {
    if [[ " ${all_targets[*]} " != *" $1 "* ]]; then
        say "'$1' is not a target; use one of: ${all_targets[*]}"
        return 2
    fi
    target=$1
    export MILU_TARGET_FOLDER=$targets_folder/$target
    libraries=$MILU_TARGET_FOLDER/libraries
    build=$MILU_TARGET_FOLDER/build
    mkdir -p "$build"
    case $target in
    linux-x86_64) emulator=() ;;
    linux-arm64) emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu) ;;
    windows-x86_64)
        emulator=(wine)
        export WINEPREFIX=$MILU_TARGET_FOLDER/wine WINEDEBUG=-all
        # The tests' libraries need GCC's.
        export WINEPATH="$libraries/usr/bin;/usr/lib/gcc/x86_64-w64-mingw32/12-posix;/usr/x86_64-w64-mingw32/lib"
        export WINEDLLOVERRIDES=winedbg.exe=d # or a crash would wait for a click
        ;;
    esac
}

# apt-get on lists of its own, so that the machine needs no foreign architecture or source lines.
private_apt() {
    local state=$targets_folder/apt
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o APT::Sandbox::User=root
        -o APT::Architectures::=amd64 -o APT::Architectures::=arm64)
    if [[ ! -f $state/updated ]]; then
        mkdir -p "$state/lists/partial" "$state/cache"
        # shellcheck disable=SC2016 # apt-get fills these in
        apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
            awk '$2 ~ /^bookworm(-security)?$/ { print "deb", $0, "main\ndeb-src", $0, "main" }' |
            sort -u >"$state/sources.list"
        [[ -s $state/sources.list ]] || { say "releases are built on Debian 12" && return 3; }
        "${apt[@]}" update --error-on=any && touch "$state/updated" || return
    fi
    "${apt[@]}" "$@"
}

# unpack_packages PACKAGE...: into the target's libraries.
unpack_packages() (
    mkdir -p "$libraries" "$MILU_TARGET_FOLDER/packages" && cd "$MILU_TARGET_FOLDER/packages" &&
        private_apt download "$@" || exit
    for archive in *.deb; do
        dpkg -x "$archive" "$libraries" && rm -- "$archive" || exit
    done
)

# fetch_source NAME: Debian's source package, as files in sources/NAME and unpacked in its `tree`.
fetch_source() (
    folder=$targets_folder/sources/$1
    [[ ! -d $folder/tree ]] || exit 0
    rm -rf "$folder" && mkdir -p "$folder" && cd "$folder" &&
        private_apt source --download-only "$1" &&
        dpkg-source --no-copy -x ./*.dsc unpacking && mv unpacking tree
)

# The same library for every target: headers alone.
header_packages=(libxxhash-dev librandom123-dev opencl-c-headers)

# linux_libraries ARCHITECTURE
linux_libraries() {
    local packages=(libgmp10 libgmp-dev libjansson4 libjansson-dev libssl3 libssl-dev libmpfr6
        libmpfr-dev libcmocka0 libcmocka-dev)
    unpack_packages "${header_packages[@]}" "${packages[@]/%/:$1}" && fetch_source gmp
}

# build_with_autotools NAME [CONFIGURE_ARGUMENT]...: a DLL. Debian's patches outdate the scripts that
# the sources came with. libtool starts a shell for every file, and dash starts sooner than bash.
build_with_autotools() (
    work=$MILU_TARGET_FOLDER/$1
    rm -rf "$work" && cp -a "$targets_folder/sources/$1/tree" "$work" && cd "$work" &&
        autoreconf --install &&
        CONFIG_SHELL=/bin/dash dash ./configure --build=x86_64-linux-gnu --host=x86_64-w64-mingw32 \
            --prefix="$libraries/usr" --enable-shared --disable-static --disable-dependency-tracking \
            CC=x86_64-w64-mingw32-gcc-posix CC_FOR_BUILD=cc "${@:2}" &&
        make -j "$(cpus)" install MAKEINFO=true && rm -rf "$work"
)

# build_with_cmake NAME [CMAKE_ARGUMENT]...
build_with_cmake() {
    local work=$MILU_TARGET_FOLDER/$1
    cmake -S "$targets_folder/sources/$1/tree" -B "$work" -DCMAKE_BUILD_TYPE=Release \
        --toolchain "$root/cmake/toolchains/$target.cmake" --install-prefix "$libraries/usr" "${@:2}" &&
        cmake --build "$work" --parallel "$(cpus)" --target install && rm -rf "$work"
}

# Debian has no packages of these for Windows. A fat GMP chooses its code by the CPU.
windows_libraries() {
    local name
    for name in gmp jansson mpfr4 cmocka; do
        fetch_source $name || return
    done
    unpack_packages "${header_packages[@]}" &&
        build_with_autotools gmp --enable-fat &&
        build_with_autotools mpfr4 --with-gmp="$libraries/usr" --disable-thread-safe CFLAGS=-O0 &&
        build_with_cmake jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON &&
        build_with_cmake cmocka -DWITH_EXAMPLES=OFF
}

# GCC for glibc 2.28, which RHEL 8 has.
old_glibc_compiler() {
    type -P micromamba >/dev/null || { say "install micromamba, which fetches the compiler" && return 3; }
    micromamba create --yes --quiet --prefix "$MILU_TARGET_FOLDER/gcc" --channel conda-forge \
        gcc_impl_linux-64=12 sysroot_linux-64=2.28
}

# Installs the target's compiler, and fills its folder unless that has been done.
prepare_target() {
    install_packages run harness release "$target" || return
    [[ ! -f $MILU_TARGET_FOLDER/ready ]] || return 0
    say "fetching the libraries for $target"
    case $target in
    linux-x86_64) quietly old_glibc_compiler && quietly linux_libraries amd64 ;;
    linux-arm64) quietly linux_libraries arm64 ;;
    windows-x86_64) quietly windows_libraries ;;
    esac && touch "$MILU_TARGET_FOLDER/ready"
}

# configure_target: as a release is built. The GPU kernels are compiled once for all targets.
configure_target() {
    local architectures
    IFS='; ' read -r -a architectures <<<"${CUDAARCHS:-}"
    cuda_images=$targets_folder/cuda$(printf -- '-%s' "${architectures[@]:-all}")
    "$root/scripts/cuda-images" "$cuda_images" "${architectures[@]}" &&
        quietly configure --toolchain "$root/cmake/toolchains/$target.cmake" -DMILU_MPI=OFF \
            -DMILU_CUDA_IMAGES="$cuda_images" -DCMAKE_INSTALL_LIBDIR=lib
}

# The compiler that the toolchain file chose.
target_compiler() {
    sed -n 's/^set(CMAKE_C_COMPILER "\(.*\)")$/\1/p' "$build"/CMakeFiles/*/CMakeCCompiler.cmake
}
