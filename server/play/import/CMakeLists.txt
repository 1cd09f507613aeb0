find_package(fmt REQUIRED)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
find_package(ZLIB REQUIRED)
cindertide_module(PUBLIC sim_world PRIVATE server_base fmt::fmt PkgConfig::spng ZLIB::ZLIB)
