find_package(OpenSSL REQUIRED)
find_package(cpp-jwt REQUIRED)
cindertide_module(PUBLIC sim_core PRIVATE server_base cpp-jwt::cpp-jwt OpenSSL::Crypto)
