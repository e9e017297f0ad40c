# Puts each file of bench/reference into the program, as an entry of apps/cli/bench/references.c.
# The hashes of the digits are left out, since the program is to know no result beforehand.
file(GLOB reference_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/reference/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reference_files})
set(reference_entries "")
foreach(path IN LISTS reference_files)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(REGEX REPLACE "\"result\": *\"[0-9]+\"" "\"result\": null" text "${text}")
  string(REGEX REPLACE "\n *" "" text "${text}")
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND reference_entries "{\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/apps/cli/bench/references.inc
     CONTENT "${reference_entries}")
