cindertide_checks(worlds.sh
  a_stopped_world_opens_whole_under_exec
  a_killed_world_opens_whole_under_exec)
cindertide_checks(clients.sh the_c_header_keeps_its_constants_and_fields)
cindertide_checks(server.sh
  commands_give_their_replies
  subcommands_take_their_flags
  a_script_runs_the_world
  configs_load
  a_server_runs_with_every_key_set
  scenes_run
  routes_and_rcon_answer)

if(TARGET protocol_page)
  cindertide_checks(clients.sh a_typescript_program_type_checks_and_runs)
endif()

# A library with a sanitizer in it loads only into a program with the same.
if(NOT CINDERTIDE_SANITIZED)
  cindertide_checks(worlds.sh players_return_to_a_stopped_world players_return_to_a_killed_world)
  cindertide_checks(clients.sh a_c_program_built_with_its_header_runs a_cpp_program_builds_and_runs)
  cindertide_checks(server.sh commands_act_on_players a_script_runs_its_players firebreak_plays)
endif()
