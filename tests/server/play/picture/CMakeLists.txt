pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
cindertide_test(server_play_picture test_support PkgConfig::STB)
