# shellcheck shell=bash
# Installs what the files in packages/ list: system-wide if allowed, else unpacked under build/deps.
# Everything here talks on stderr. Needs $root, the top of the project.

deps=${root:?}/build/deps

say() {
    printf 'milu: %s\n' "$*" >&2
}

use_unpacked_packages() {
    [[ -d $deps/usr && :$PATH: != *":$deps/usr/bin:"* ]] || return 0
    local triplet
    triplet=$(uname -m)-linux-gnu
    local libraries=$deps/usr/lib/$triplet:$deps/lib/$triplet:$deps/usr/lib
    export PATH=$PATH:$deps/usr/bin
    export XDG_DATA_DIRS=${XDG_DATA_DIRS:-/usr/local/share:/usr/share}:$deps/usr/share # for fonts
    export CPATH=${CPATH:+$CPATH:}$deps/usr/include:$deps/usr/include/$triplet
    export LIBRARY_PATH=${LIBRARY_PATH:+$LIBRARY_PATH:}$libraries
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$libraries
}

is_present() {
    case $1 in
    /*) compgen -G "$1" || compgen -G "$deps$1" ;;
    *.h) ${CC:-cc} -E -x c - <<<"#include <$1>" ;;
    cc) ${CC:-cc} --version ;;
    *) type -P "$1" ;;
    esac &>/dev/null
}

# missing_packages COLUMN GROUP...: their names on one line. Column 0 is Debian's.
missing_packages() {
    local column=$1 row
    shift
    while read -r -a row; do
        if [[ " $* " == *" ${row[0]:-#} "* ]] && ! is_present "${row[1]}"; then
            echo "${row[column + 2]}"
        fi
    done < <(cat "$root"/scripts/packages/*.txt) | sort -u | paste -sd ' '
}

# Asks for a password only from someone who is likely to have one.
may_be_root() {
    [[ -z ${MILU_NO_ROOT:-} ]] || return 1
    ((EUID != 0)) || return 0
    type -P sudo >/dev/null || return 1
    sudo -n true 2>/dev/null && return 0
    [[ -t 2 && " $(id -nG) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v
}

install_system_wide() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update || say "some package lists could not be updated"
    "${apt[@]}" install -y --no-install-recommends -o Dpkg::Use-Pty=0 "$@" >/dev/null
}

# A -dev package links to its run-time library, which may be installed already and so not unpacked.
mend_library_links() {
    local link target
    while IFS= read -r -d '' link; do
        target=$(realpath -ms -- "$(dirname "$link")/$(readlink "$link")")
        [[ $(readlink "$link") == /* ]] && target=$deps$(readlink "$link")
        [[ -e $target ]] || target=${target#"$deps"}
        ln -sfn -- "$target" "$link"
    done < <(find "$deps" -name '*.so' -xtype l -print0)
}

unpack_under_build() {
    local state=$deps/apt needed archive
    local apt=(apt-get -q -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache")
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    "${apt[@]}" -qq update || say "some package lists could not be updated"
    mapfile -t needed < <("${apt[@]}" --simulate --no-install-recommends install "$@" |
        awk '$1 == "Inst" { print $2 }')
    (cd "$state" && "${apt[@]}" -qq download "$@" "${needed[@]}") || return
    for archive in "$state"/*.deb; do
        dpkg -x "$archive" "$deps" && rm -- "$archive" || return
    done
    mend_library_links
    # Debian makes this link only when it installs the package.
    [[ ! -x $deps/usr/bin/gnuplot-nox ]] || ln -sfn gnuplot-nox "$deps/usr/bin/gnuplot"
    use_unpacked_packages
}

explain_missing() {
    say "these packages are missing; install them, or load their modules, and run this again"
    printf '  %s\n' "Debian, Ubuntu: apt-get install $(missing_packages 0 "$@")" \
        "Fedora, RHEL:   dnf install $(missing_packages 1 "$@")" \
        "Arch:           pacman -S $(missing_packages 2 "$@")" >&2
}

# install_packages GROUP...
install_packages() {
    local missing
    use_unpacked_packages
    read -r -a missing < <(missing_packages 0 "$@") || true
    ((${#missing[@]})) || return 0
    if ! type -P apt-get >/dev/null; then
        explain_missing "$@"
        return 3
    fi
    say "these packages are needed: ${missing[*]}"
    if may_be_root; then
        say "installing them with apt-get"
        install_system_wide "${missing[@]}" || true
    elif is_present stdio.h; then # a compiler does not work once unpacked elsewhere
        say "without root, unpacking them under $deps"
        unpack_under_build "${missing[@]}" || true
    fi >&2 </dev/null
    [[ -n $(missing_packages 0 "$@") ]] || return 0
    explain_missing "$@"
    return 3
}

# The same for whole toolchains, such as MPI's or Octave's, which do not work once unpacked
# elsewhere. Without root they are only named.
install_toolchains() {
    use_unpacked_packages
    [[ -n $(missing_packages 0 "$@") ]] || return 0
    if may_be_root; then
        install_packages "$@"
    else
        explain_missing "$@"
        return 3
    fi
}
