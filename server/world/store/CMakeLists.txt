find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
cindertide_module(PUBLIC sim_tick server_config PRIVATE fmt::fmt SQLite::SQLite3 PkgConfig::zstd)
