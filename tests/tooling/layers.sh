# shellcheck shell=bash
# Each rule of scripts/layers.txt can fail. The check runs on a small tree made here.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"

check=$(realpath -- "$(dirname -- "$0")/../../scripts/check-layers")

# add FILE [HEADER]...: writes a file that includes the headers, given with their quotes or brackets.
add() {
    mkdir -p "${1%/*}"
    echo "/* $1 */" >"$1"
    (($# == 1)) || printf '#include %s\n' "${@:2}" >>"$1"
}

add_good_tree() {
    add include/milu.h '<stdint.h>'
    add src/base/context.h '"milu.h"' '<stdio.h>' '<xxhash.h>'
    add src/base/os/file.c '"base/context.h"' '<unistd.h>' '<sys/stat.h>'
    add src/base/cuda/card.c '<cuda_runtime_api.h>'
    add src/mul/gpu/kernels.cu '<cuda_runtime_api.h>'
    add src/engine/engine.h '"base/context.h"' '"engine/number.h"'
    add src/engine/number.h '"engine/engine.h"'
    add src/engine/registry.c '"engine/cpu/cpu.h"' '"mul/gpu/ntt.h"'
    add src/run/run.c '"engine/engine.h"' '"bbp/bbp.h"' '"estimate/estimate.h"'
    add src/apps/mpi/main.c '"api/sink.h"' '"apps/cli/session.h"' '<mpi.h>'
    add tests/base/os/test_file.c '<unistd.h>'
    add tests/fuzz/seeds/count/one
}

# refuses TEXT FILE [HEADER]: with that file, the good tree has one violation, which holds TEXT.
refuses() {
    rm -rf include src tests
    add_good_tree
    add "${@:2}"
    expect 1 "$check" .
    assert_equal "$(wc -l <"$out")" 1
    assert_has "$out" "$1"
}

test_a_good_tree_passes() {
    add_good_tree
    expect 0 "$check" .
    assert_empty "$out"
    assert_empty "$err"
}

test_a_higher_layer() {
    refuses "src/store/x.c:2: store may not include engine/engine.h" src/store/x.c '"engine/engine.h"'
    refuses "base may not include store/store.h" src/base/os/x.c '<store/store.h>'
}

test_layers_of_one_height() {
    refuses "bbp may not include estimate/" src/bbp/x.h '"estimate/estimate.h"'
    refuses "estimate may not include bbp/" src/estimate/x.h '"bbp/bbp.h"'
}

test_the_library_includes_no_program() {
    refuses "api may not include apps/cli/options.h" src/api/x.c '"apps/cli/options.h"'
    refuses "mpi.h is only for apps/*" src/run/x.c '<mpi.h>'
    refuses "the public header includes base/context.h" include/x.h '"base/context.h"'
}

test_a_back_end_in_a_generic_layer() {
    local layer backend
    for layer in arith series run constants; do
        refuses "includes a back end: engine/cpu/x.h" "src/$layer/x.c" '"engine/cpu/x.h"'
    done
    for backend in engine/gpu engine/out_of_core mul/cpu/fft mul/gpu; do
        refuses "includes a back end: $backend/x.h" src/run/plan/x.h "\"$backend/x.h\""
    done
}

test_a_back_end_through_other_headers() {
    refuses "src/run/run.c:2: includes a back end: engine/engine.h -> engine/number.h -> mul/cpu/x.h" \
        src/engine/number.h '"engine/engine.h"' '"mul/cpu/x.h"'
}

test_headers_of_the_operating_system() {
    refuses "unistd.h is only for base/os/*" src/base/x.c '<unistd.h>'
    refuses "sys/mman.h is only for base/os/*" src/apps/cli/x.c '"sys/mman.h"'
}

test_headers_of_cuda() {
    refuses "cuda_runtime_api.h is only for base/cuda/* *.cu" src/sum/cuda/x.c '<cuda_runtime_api.h>'
    refuses "cuda.h is only for" src/base/os/x.c '<cuda.h>'
}

test_includes_that_hide_their_layer() {
    refuses "by its path from src" src/base/os/x.c '"../../apps/cli/options.h"'
    refuses "by its path from src" src/base/x.c '"base/../apps/cli/options.h"'
    refuses "by its path from src" src/engine/x.c '"number.h"'
    refuses "by its path from src" src/base/os/x.c HEADER
}

test_a_folder_that_is_no_layer() {
    refuses "src/extras: is not a layer" src/extras/x.c
}

test_a_folder_of_tests_that_mirrors_nothing() {
    refuses "tests/unit: mirrors no folder of src" tests/unit/test_x.c
    refuses "tests/base/disk: mirrors no folder of src" tests/base/disk/test_x.c
}

run_tests
