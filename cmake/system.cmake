# What src/base/os needs of each system.
if(WIN32)
  # MinGW's own printf knows C99's formats. GCC's libraries are linked in, as Windows has none.
  target_compile_definitions(milu_flags INTERFACE __USE_MINGW_ANSI_STDIO=1 _WIN32_WINNT=0x0A00)
  target_link_options(milu_flags INTERFACE -static)
  set(windows_libraries bcrypt ntdll)
  target_link_libraries(milu_core PUBLIC ${windows_libraries})
else()
  # Static where possible, so that the binary can be copied to a compute node.
  milu_find(ssl openssl/sha.h libcrypto.a crypto)
  target_link_libraries(milu_core PUBLIC milu::ssl)
endif()
