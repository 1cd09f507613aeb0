pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
cindertide_module(PUBLIC sim_world sim_fire sim_physics PRIVATE server_base PkgConfig::STB)
