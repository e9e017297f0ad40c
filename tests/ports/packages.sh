# shellcheck shell=bash
# The library and the wheel of a release, whose files are in the folder RELEASE. CC compiles for its
# system, RUN runs a program of that system, and PYTHON is such a program.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"

tree=$(compgen -G "${RELEASE:?}/milu-*/")
export PKG_CONFIG_PATH=$tree/lib/pkgconfig

# assert_example_runs FLAG...: Windows finds a DLL beside the program.
assert_example_runs() {
    find "$tree/bin" -name '*.dll' -exec cp {} . \;
    expect 0 "${CC:?}" "$tree/share/doc/milu/examples/c/pi.c" "$@" "-Wl,-rpath,$tree/lib" -o pi.exe
    expect 0 "${RUN:?}" ./pi.exe 13
    assert_equal "$(tr -d '\r' <"$out")" $'3.1415926535897\n08d313198a2e0370'
}

test_the_shared_library() {
    local flags
    read -r -a flags < <(pkg-config --cflags --libs milu)
    assert_example_runs "${flags[@]}"
}

test_the_static_library() {
    local flags
    read -r -a flags < <(pkg-config --static --cflags --libs milu)
    [[ $tree != *windows* ]] || flags=("${flags[@]/#-lgmp/-l:libgmp.dll.a}" -static)
    assert_example_runs "${flags[@]/#-lmilu/-l:libmilu.a}"
}

test_only_the_interface_is_exported() {
    local exported
    if [[ $tree == *windows* ]]; then
        exported=$("$("$CC" -print-prog-name=nm)" "$tree/lib/libmilu.dll.a" | grep -oP ' __imp_\K.*')
    else
        exported=$(nm -D --defined-only --format=just-symbols "$tree/lib/libmilu.so")
    fi
    assert_equal "$(sort <<<"$exported")" \
        "$(grep -oP '^MILU_API.*\Kmilu_\w+(?=\()' "$tree/include/milu.h" | sort)"
}

# Under Wine, Python cannot start with a file as a standard stream.
python() {
    PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1 "$RUN" "${PYTHON:?}" "$@" < <(:) 2>&1 | tr -d '\r'
    return "${PIPESTATUS[0]}"
}

test_the_wheel() {
    unzip -q "$RELEASE"/*.whl
    expect 0 python -c 'import milu
a = 3**50_000
milu.write_digits("\u03c0.txt", 1000)
print(milu.mul(a, a + 1) == a * (a + 1), milu.digits(10))'
    assert_prints "True 3.1415926535"
    assert_md5 π.txt 02ad9a191d2848e2b11b9dcb26578dc4
    # qemu cannot start another program of its system.
    [[ $tree == *arm64* ]] && return
    expect 0 python -m milu 5 -q
    assert_prints 3.14159
    expect 2 python -m milu no-such-command
}

run_tests
