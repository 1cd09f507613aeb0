pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
cindertide_module(PUBLIC sim_core PRIVATE PkgConfig::UTF8PROC)
add_subdirectory(auth)
add_subdirectory(memory)
