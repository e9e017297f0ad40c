# shellcheck shell=bash
# What `cmake --install` gives, used from a tree that was moved afterwards.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"

prefix=$scratch/moved
"${CMAKE:=cmake}" --install "${MILU%/*}" --prefix "$scratch/installed" >/dev/null || exit
mv -- "$scratch/installed" "$prefix"
libraries=$(dirname -- "$(find "$prefix" -name libmilu.so)")
example=$prefix/share/doc/milu/examples/c
export PKG_CONFIG_PATH=$libraries/pkgconfig

# assert_example_runs PROGRAM shared|static
assert_example_runs() {
    expect 0 env "LD_LIBRARY_PATH=$libraries:${LD_LIBRARY_PATH:-}" "$1" 13
    assert_prints $'3.1415926535897\n08d313198a2e0370'
    expect 0 readelf -d "$1"
    if [[ $2 == shared ]]; then assert_has "$out" "[libmilu.so.0]"; else assert_lacks "$out" libmilu; fi
}

test_program() {
    expect 0 "$prefix/bin/milu" 5 -q
    assert_prints 3.14159
}

test_accelerator() {
    expect 0 "$prefix/bin/milu" accelerate -- cat /proc/self/maps
    assert_has "$out" "$libraries/libmilu-gmp.so"
}

test_pkg_config() {
    local flags
    read -r -a flags < <(pkg-config --cflags --libs milu)
    expect 0 "${CC:-cc}" -std=c99 -pedantic -Wall -Werror "$example/pi.c" "${flags[@]}" -o pi
    assert_example_runs ./pi shared
    read -r -a flags < <(pkg-config --static --cflags --libs milu)
    expect 0 "${CC:-cc}" "$example/pi.c" "${flags[@]/#-lmilu/-l:libmilu.a}" -o pi
    assert_example_runs ./pi static
}

test_cmake_package() {
    expect 0 "$CMAKE" -S "$example" -B . "-DCMAKE_PREFIX_PATH=$prefix"
    expect 0 "$CMAKE" --build .
    assert_example_runs ./pi shared
    assert_example_runs ./pi_static static
}

# Exactly the header's functions, and no way to print or to end the process.
test_symbols() {
    local declared
    declared=$(grep '^MILU_API' "$prefix/include/milu.h" | grep -o 'milu_[a-z_]*(' | tr -d '(' | sort)
    assert_equal "$(nm -D --defined-only "$libraries/libmilu.so" | cut -d ' ' -f 3 | sort)" "$declared"
    assert_equal "$(nm -g --defined-only "$libraries/libmilu.a" | awk 'NF == 3 { print $3 }' | sort)" "$declared"
    assert_equal "$(nm -u "$libraries/libmilu.a" | grep -wE 'exit|abort|printf|puts|stdout|stderr|sigaction')" ""
}

test_man_page() {
    need groff
    expect 0 groff -man -ww -Tascii -P-cbou -rLL=200n "$prefix/share/man/man1/milu.1"
    assert_empty "$err"
    assert_has "$out" "milu digits 2^20 --base 16"
    assert_has "$out" "-o, --output FILE"
    assert_has "$out" "The natural logarithm of K"
}

# completes WORD...: what bash offers for the last of them.
completes() {
    COMP_WORDS=(milu "$@") COMP_CWORD=$#
    _milu milu "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_bash_completion() {
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/milu"
    touch notes.txt
    assert_equal "$(completes dig)" digits
    assert_equal "$(completes digits 1m --pl)" --plan
    assert_equal "$(completes show x --pl)" ""
    assert_equal "$(completes 1000 --base '')" "10 16"
    assert_equal "$(completes digits --isa = av)" "avx2 avx512"
    assert_equal "$(completes digits 1m -o no)" notes.txt
    assert_equal "$(completes estimate m)" "midpoint montecarlo"
    assert_equal "$(completes zet)" zeta3
    assert_equal "$(completes verify x --constant lem)" lemniscate
    assert_equal "$(completes sqrt5 1m --formula '')" "first second"
}

# Types into a real shell, which prints the line as it stands once Tab has completed it.
test_zsh_completion() {
    need zsh
    touch notes.txt
    cat >.zshrc <<END
fpath=($prefix/share/zsh/site-functions \$fpath)
autoload -U compinit && compinit -uD
milu() { print -r -- "ran: \$*" }
END
    printf '%s\n' $'milu dig\t1m --pl\t--isa por\t-o not\t' $'milu estimate mid\t' \
        $'milu cata\t1m --formu\tsec\t' $'milu log7 9 --consta\tlem\t' exit >typed
    expect 0 env ZDOTDIR="$PWD" TERM=xterm script -qec "zsh -di" /dev/null <typed
    assert_has "$out" "ran: digits 1m --plan --isa portable -o notes.txt"
    assert_has "$out" "ran: estimate midpoint"
    assert_has "$out" "ran: catalan 1m --formula=second"
    assert_has "$out" "ran: log7 9 --constant=lemniscate"
}

run_tests
