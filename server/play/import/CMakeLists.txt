pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
cindertide_module(PUBLIC sim_world PRIVATE server_base PkgConfig::STB)
