# The model of many cores stands between the library and its threads, and beside its products.
set(model ${PROJECT_SOURCE_DIR}/bench/many_cores)
if(TARGET bench_many_cores)
  file(GLOB model_sources CONFIGURE_DEPENDS ${model}/*.c)
  target_sources(bench_many_cores PRIVATE ${model_sources})
  target_include_directories(bench_many_cores PRIVATE ${PROJECT_SOURCE_DIR}/tests) # for wrap.h
  set(wrapped tasks_run tasks_run_teams tasks_run_all sum_range_cpu fft_multiply passes_convolve
              linear_combine linear_residue linear_move host_try_map)
  list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
  target_link_options(bench_many_cores PRIVATE ${wrapped})
endif()

if(TARGET test_many_cores)
  target_sources(test_many_cores PRIVATE ${model}/schedule.c ${model}/trace.c)
  target_include_directories(test_many_cores PRIVATE ${PROJECT_SOURCE_DIR}/bench)
endif()
