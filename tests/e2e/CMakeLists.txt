find_package(nlohmann_json REQUIRED)
cindertide_test(test_support protocol_clients_native server_app nlohmann_json::nlohmann_json)
target_compile_definitions(test_e2e PRIVATE CINDERTIDE_PROGRAM="$<TARGET_FILE:cindertide>")
add_dependencies(test_e2e cindertide)
