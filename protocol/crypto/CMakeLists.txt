find_package(OpenSSL REQUIRED)
cindertide_module(PUBLIC protocol_wire PRIVATE OpenSSL::SSL)
