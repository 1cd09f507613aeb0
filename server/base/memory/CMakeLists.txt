# Only programs link this. A sanitizer brings an allocator of its own.
if(CINDERTIDE_SANITIZED)
  add_library(server_base_memory INTERFACE)
  return()
endif()

pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET GLOBAL jemalloc)
add_library(server_base_memory OBJECT allocator.cpp)
target_link_libraries(server_base_memory PUBLIC PkgConfig::JEMALLOC)
cindertide_warnings(server_base_memory)
