# shellcheck shell=bash
# A CUDA toolkit that cannot build the kernels gives a build for the CPU, and says why. Images
# that were compiled beforehand need no toolkit.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"

project=$(realpath -- "$(dirname -- "$0")/../..")
unset CUDACXX CUDAARCHS CUDAHOSTCXX

# mock_nvcc RELEASE ARCHITECTURE...: an nvcc that tells its version and compiles nothing.
mock_nvcc() {
    cat >nvcc <<END
#!/bin/sh
case \$1 in
--version) echo "Cuda compilation tools, release $1, V$1.0" ;;
--list-gpu-code) printf 'sm_%s\n' ${*:2} ;;
*) exit 1 ;;
esac
END
    chmod +x nvcc
}

# configure CMAKE_ARGUMENT...
configure() {
    expect 0 "${CMAKE:-cmake}" -S "$project" -B build -DMILU_TESTS=OFF -DMILU_MPI=OFF "$@"
}

# expect_cpu_build REASON CMAKE_ARGUMENT...
expect_cpu_build() {
    configure "${@:2}"
    grep -q "CUDA: *no: .*$1" "$out" || fail "the summary does not say '$1'"
    assert_has "$err" "built for the CPU alone"
    assert_lacks build/compile_commands.json MILU_HAVE_CUDA
}

test_a_toolkit_that_is_too_old() {
    mock_nvcc 11.5 61 75
    PATH=$PWD:$PATH CUDA_HOME='' CUDA_PATH='' expect_cpu_build "is CUDA 11.5, and milu needs 11.7"
    expect_cpu_build "is CUDA 11.5" -DCMAKE_CUDA_COMPILER="$PWD/nvcc"
}

test_cuda_12_is_asked_for_pascal_by_default() {
    mock_nvcc 12.9 50 60 61 70 75 120
    CUDACXX=$PWD/nvcc expect_cpu_build "for 60-real 61-real 70-real 75 120-real with"
}

# CUDA 13 does not know sm_50, and CUDA 12 has no atomicAdd on doubles for it.
test_what_the_real_toolkit_cannot_compile() {
    skip_if_sanitized "the sanitizers cannot see into a kernel"
    local nvcc
    nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "${MILU%/*}/CMakeCache.txt")
    [[ -x $nvcc ]] || skip "built without CUDA"
    CUDACXX=$nvcc expect_cpu_build "cannot compile for 50 " -DCMAKE_CUDA_ARCHITECTURES=50
    printf '#!/bin/sh\nexec c++ -U__GNUC__ -D__GNUC__=99 "$@"\n' >future-c++
    chmod +x future-c++
    CUDACXX=$nvcc CUDAHOSTCXX=$PWD/future-c++ expect_cpu_build "cannot compile for 75 with this host" \
        -DCMAKE_CUDA_ARCHITECTURES=75
    assert_has build/cuda-probe.log "unsupported GNU version"
    CUDACXX=$nvcc configure
    assert_has build/compile_commands.json "sm_75 compute_75"
}

# mock_toolkit: a CUDA 12.9 whose images hold the arguments of its nvcc, which logs each run.
mock_toolkit() {
    mkdir -p toolkit/bin
    echo "a licence" >toolkit/EULA.txt
    cat >toolkit/bin/nvcc <<'END'
#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo "Cuda compilation tools, release 12.9, V12.9.86"
read -r -d '' depfile _ image source < <(printf '%s\n' "${@: -4}")
echo "$*" | tee -a "${0%/*}/log" >"$image"
echo "$image : $source" >"$depfile"
END
    chmod +x toolkit/bin/nvcc
    export MILU_CUDA12=$PWD/toolkit
}

test_images_are_compiled_once() {
    mock_toolkit
    expect 0 "$project/scripts/cuda-images" images
    assert_has images/LICENSE "a licence"
    assert_has images/engine.fatbin "-fmad=false"
    assert_has images/engine.fatbin "-gencode=arch=compute_61,code=sm_61 "
    assert_has images/engine.fatbin "-gencode=arch=compute_120,code=sm_120 "
    : >toolkit/bin/log
    expect 0 "$project/scripts/cuda-images" images
    assert_empty toolkit/bin/log
    expect 0 "$project/scripts/cuda-images" images 75-virtual
    assert_has images/sum.fatbin "code=compute_75 "
    assert_lacks images/sum.fatbin "code=sm_"
    expect 2 "$project/scripts/cuda-images" images sm_61
}

test_images_take_the_place_of_nvcc() {
    mock_toolkit
    expect 0 "$project/scripts/cuda-images" images 61-real 90
    configure -DMILU_CUDA_IMAGES=images
    assert_has "$out" "12.9.86, for 61-real 90, from $PWD/images"
    assert_has build/compile_commands.json "sm_61 sm_90 compute_90"
    assert_has build/compile_commands.json "MILU_CUDA_OLDEST=61 -DMILU_CUDA_VERSION=12090"
    assert_has build/generated/cuda/lab_image.c "$PWD/images/lab.fatbin"
    assert_lacks build/CMakeCache.txt CMAKE_CUDA_COMPILER

    sed -i 's|^[0-9a-f]*\(  src/sum/\)|0\1|' images/images.txt
    expect 1 "${CMAKE:-cmake}" build
    assert_has "$err" "compiled from another src/sum/cuda/kernels.cu"
    rm images/images.txt
    expect 1 "${CMAKE:-cmake}" build
    assert_has "$err" "has no images"
}

run_tests
