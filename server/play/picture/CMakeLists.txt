find_package(fmt REQUIRED)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
cindertide_module(PUBLIC sim_world sim_fire sim_physics PRIVATE server_base fmt::fmt PkgConfig::spng)
