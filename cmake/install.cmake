# What `cmake --install` and CPack deliver. cmake/parts/cluster.cmake adds its own.
include(CMakePackageConfigHelpers)

add_custom_target(milu_release DEPENDS milu milu_shared milu_static) # all that is installed
if(TARGET milu-mpi)
  add_dependencies(milu_release milu-mpi)
endif()
install(TARGETS milu ${accelerator})
install(TARGETS milu_shared milu_static EXPORT milu INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/milu.h TYPE INCLUDE)

# Both kinds of package file find the rest from where they are, so the tree can be moved.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/milu)
install(EXPORT milu NAMESPACE milu:: FILE milu-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(milu-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/milu-config-version.cmake DESTINATION ${package_folder})
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
milu_pkg_config(package/milu.pc "\${pcfiledir}/../${headers}" "\${pcfiledir}/..")
install(FILES ${PROJECT_BINARY_DIR}/package/milu.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/manual.cmake)
endif()

install(DIRECTORY bindings/go bindings/octave DESTINATION ${CMAKE_INSTALL_DATADIR}/milu
        PATTERN "*.mex*" EXCLUDE PATTERN "*.o" EXCLUDE)
install(DIRECTORY docs/ examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The milu project" CACHE STRING "Maintainer of the .deb")
set(CPACK_PACKAGE_FILE_NAME milu-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package/cpack.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The milu program, and libmilu with its header.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gnuplot-nox)
list(JOIN needed_names "-dev, lib" for_static_linking)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lib${for_static_linking}-dev, ocl-icd-libopencl1")
include(CPack)
