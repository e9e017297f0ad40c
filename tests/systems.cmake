# How the unit tests differ on the ports. left_out_NAME is the reason why a test cannot run there,
# and those that match small_tests get MILU_TEST_SMALL.
if(WIN32)
  set(left_out_test_api_card "it forks, and loads libcuda.so")
  set(left_out_test_api_limits "Windows has no ulimit")
  set(left_out_test_api_memory "it stands in for mmap")
  set(left_out_test_api_streams "Windows does not reuse the numbers of closed standard streams")
  set(left_out_test_api_threads "it is about fork, signals and glibc's threads")
  # These take longest, or make many files, which is slow under Wine.
  set(small_tests
      "^test_(bit_flips|checkpoint|engine_(distributed|gpu|out_of_core)|ranks|reader|small_card|spill)$")
elseif(CMAKE_CROSSCOMPILING_EMULATOR)
  set(left_out_test_sum_opencl "there is no OpenCL driver for qemu")
  set(left_out_test_api_limits "qemu ignores limits on memory")
  set(left_out_test_api_threads "qemu has threads and memory of its own, which it would count")
  set(left_out_test_child "qemu cannot start another ARM64 program")
  set(small_tests "^test_")
endif()
