# milu-mpi, the Spark driver and the Hadoop job.
if(UNIX)
  install(FILES cluster/spark/milu_spark.py DESTINATION ${CMAKE_INSTALL_DATADIR}/milu)
  install(DIRECTORY cluster/hadoop cluster/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/milu
          USE_SOURCE_PERMISSIONS)
endif()
if(CMAKE_CROSSCOMPILING)
  return()
endif()

function(milu_cluster_test name)
  milu_script_test(cluster_${name} ${PROJECT_SOURCE_DIR}/tests/cluster/${name}.sh 600 ${ARGN})
endfunction()

function(milu_mpi_test name)
  milu_script_test(mpi_${name} ${PROJECT_SOURCE_DIR}/tests/apps/mpi/${name}.sh 600
                   MPIEXEC=${MPIEXEC_EXECUTABLE})
endfunction()

if(MILU_HAVE_MPI)
  milu_sources(mpi_sources apps/mpi)
  list(FILTER mpi_sources EXCLUDE REGEX "/src/apps/mpi/main\\.c$")
  add_library(milu_mpi STATIC ${mpi_sources})
  target_link_libraries(milu_mpi PUBLIC milu_cli MPI::MPI_C)
  add_executable(milu-mpi src/apps/mpi/main.c)
  target_link_libraries(milu-mpi PRIVATE milu_mpi)
  install(TARGETS milu-mpi)
  if(MILU_TESTS)
    add_executable(milu-mpi-mock src/apps/mpi/main.c tests/apps/mpi/mock_cards.c
                   tests/support/mock_cuda.c)
    target_include_directories(milu-mpi-mock PRIVATE tests)
    target_link_libraries(milu-mpi-mock PRIVATE milu_mpi)
    target_link_options(milu-mpi-mock PRIVATE LINKER:--wrap=load_plan,--wrap=sum_range_timed)
    milu_mpi_test(cards)
    milu_mpi_test(mpi)
    milu_mpi_test(streams)
    milu_mpi_test(limits)
    if(MILU_SANITIZE)
      milu_skipped_tests(sanitizers "too slow under the sanitizers" mpi_network)
    else()
      milu_mpi_test(network)
    endif()
  endif()
elseif(MILU_TESTS)
  milu_skipped_tests(other "built without MPI" mpi_mpi mpi_cards mpi_streams mpi_limits
                     mpi_network)
endif()

if(MILU_TESTS)
  milu_cluster_test(mocked)
endif()

# The jar is part of every build where Hadoop is installed. Elsewhere it is built on request,
# against the client in pyspark.
set(pyspark ${PROJECT_BINARY_DIR}/pyspark)
set(hadoop_jar ${PROJECT_BINARY_DIR}/milu-hadoop.jar)
find_program(MILU_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
find_program(MILU_HADOOP hadoop HINTS ENV HADOOP_HOME PATH_SUFFIXES bin)
set(hadoop_classpath "")
if(MILU_JAVAC AND MILU_HADOOP)
  execute_process(COMMAND ${MILU_HADOOP} classpath OUTPUT_VARIABLE hadoop_classpath
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(hadoop_classpath)
  set(hadoop_when ALL)
  set(hadoop_fetch "")
else()
  set(hadoop_when "")
  set(hadoop_classpath "${pyspark}/pyspark/jars/*")
  set(hadoop_fetch COMMAND ${PROJECT_SOURCE_DIR}/cluster/get-pyspark ${pyspark})
endif()
file(GLOB java_sources CONFIGURE_DEPENDS cluster/hadoop/milu/*.java)
add_custom_command(OUTPUT ${hadoop_jar} ${hadoop_fetch}
  COMMAND ${PROJECT_SOURCE_DIR}/cluster/hadoop/build ${hadoop_jar} $<TARGET_FILE:milu>
          ${hadoop_classpath}
  DEPENDS milu ${java_sources} cluster/hadoop/build VERBATIM)
add_custom_target(milu-hadoop ${hadoop_when} DEPENDS ${hadoop_jar})

install(FILES ${hadoop_jar} DESTINATION ${CMAKE_INSTALL_DATADIR}/milu OPTIONAL)

find_program(MILU_PIP pip3)
if(NOT MILU_TESTS)
  return()
elseif(MILU_SANITIZE)
  milu_skipped_tests(sanitizers "the sanitizers cannot see into Java" cluster_spark cluster_hadoop)
elseif(NOT MILU_JAVAC OR NOT MILU_PIP)
  milu_skipped_tests(other "javac or pip3 is not installed" cluster_spark cluster_hadoop)
else()
  milu_cluster_test(pyspark PYSPARK_HOME=${pyspark})
  set_tests_properties(cluster_pyspark PROPERTIES FIXTURES_SETUP pyspark TIMEOUT 900)
  milu_cluster_test(spark PYSPARK=${pyspark}/pyspark)
  milu_cluster_test(hadoop PYSPARK=${pyspark}/pyspark JAR=${hadoop_jar})
  set_tests_properties(cluster_spark cluster_hadoop PROPERTIES FIXTURES_REQUIRED pyspark)
endif()
