pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
cindertide_module(PUBLIC protocol_wire PRIVATE PkgConfig::zstd)
