find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
cindertide_module(PUBLIC protocol_crypto protocol_wire)
target_include_directories(server_io_net SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_compile_definitions(server_io_net PRIVATE ASIO_NO_DEPRECATED)
