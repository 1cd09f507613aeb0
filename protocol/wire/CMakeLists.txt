find_library(XXHASH_LIBRARY xxhash REQUIRED)
cindertide_module(PUBLIC protocol_schema sim_fire sim_motion PRIVATE ${XXHASH_LIBRARY})
