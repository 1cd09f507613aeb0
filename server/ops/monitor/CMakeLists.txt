pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET prometheus-cpp-core)
cindertide_module(PUBLIC server_io_http server_play_session PRIVATE PkgConfig::PROMETHEUS)
