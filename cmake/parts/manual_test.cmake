# The test that runs the manual's commands. Its pages also use the installed package.
if(NOT MILU_TESTS OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(MILU_PYTHON python3)
if(MILU_SANITIZE)
  milu_skipped_tests(sanitizers "it loads the library into unsanitized programs" manual)
elseif(NOT MILU_PYTHON)
  milu_skipped_tests(other "python3 is not installed" manual)
else()
  milu_test(manual ${MILU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/manual/check.py $<TARGET_FILE_DIR:milu>)
  set_tests_properties(manual PROPERTIES TIMEOUT 600)
endif()
