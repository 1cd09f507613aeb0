find_package(nlohmann_json REQUIRED)
cindertide_test(sim_motion test_support ${XXHASH_LIBRARY} nlohmann_json::nlohmann_json)
