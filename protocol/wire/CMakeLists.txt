pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_package(OpenSSL REQUIRED)
cindertide_module(PUBLIC protocol_schema sim_fire sim_motion
  PRIVATE PkgConfig::zstd ${XXHASH_LIBRARY} OpenSSL::Crypto)
