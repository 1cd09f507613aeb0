cindertide_module(PUBLIC sim_core)
