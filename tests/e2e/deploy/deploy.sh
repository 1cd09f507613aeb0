#!/usr/bin/env bash
# deploy.sh BUILD_FOLDER CHECK: holds what an operator deploys to the program that was built.
source "$(dirname "$0")/../checks.sh"

scrape() {
  exec 4<>"/dev/tcp/127.0.0.1/$(grep -Po '"admin_port":\K\d+' replies.log)"
  printf 'GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n' >&4
  cat <&4 >metrics.txt
}

the_dashboard_names_only_metrics_and_labels_that_exist() {
  serve "$build/cindertide" --set admin.port=0 --set world.generator=void
  echo 'fill 0 0 0 0 0 0 water' >&3
  for _ in {1..600}; do
    scrape
    if grep -q 'fluid="water"' metrics.txt; then break; fi
    sleep 0.2
  done

  local query metric label checked=0
  while read -r query; do
    for metric in $(grep -Po '\w+(?=\{instance|, instance)' <<<"$query"); do
      expect metrics.txt "^$metric[ {]"
      for label in $(grep -Po "by \(\K\w+|$metric\{[^}]*,\K[^}]+" <<<"$query"); do
        expect metrics.txt "^$metric\{.*$label"
      done
      ((++checked))
    done
  done < <(jq -r '.panels[].targets[].expr, .templating.list[].query' "$dashboard")
  ((checked == $(grep -Po '(cindertide|process)_\w+' "$dashboard" | wc -l))) ||
    fail "a query of the dashboard does not select by instance"
}

the_deb_depends_on_every_library_that_it_needs_and_runs_anywhere() {
  cpack --config "$build/CPackConfig.cmake" -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip >cpack.log
  dpkg-deb --field cindertide_*.deb Depends | tr , '\n' | awk '{ print $1 }' >depends.log
  dpkg-deb --extract cindertide_*.deb unpacked
  local file library libraries owners
  for file in unpacked/usr/bin/cindertide "$(find unpacked -name libcindertide.so.1)"; do
    libraries=$(readelf -d "$file" | grep -Po 'Shared library: \[\K[^]]+')
    for library in $libraries; do
      # A dependency may be a name that the library's package provides.
      owners=$(dpkg-query --search "*/$library" | sed '/^diversion by/d; s/: .*//')
      dpkg-query --show --showformat '${Package},${Provides}\n' $owners | tr ', ' '\n' >owners.txt
      grep -qxFf owners.txt depends.log || fail "nothing that the package depends on has $library"
    done
  done
  serve unpacked/usr/bin/cindertide --set world.generator=void
  unpacked/usr/bin/cindertide healthcheck --ready --set "http.port=$http_port"
}

# As a container runs it: process 1, with a UID that has no passwd entry and no capabilities.
contained() {
  # LeakSanitizer finds threads by /proc, whose ids are those of the outer namespace.
  export ASAN_OPTIONS=detect_leaks=0
  exec unshare --user --map-user=54321 --map-group=54321 --pid --fork --kill-child "$@"
}

need_namespaces() {
  (contained true) || { echo "this machine gives no user namespaces" && exit 77; }
}

contained_program() { contained "$build/cindertide" "$@"; }

# unshare passes on no signal, so it goes to its child.
stop_contained() {
  pkill -TERM -P "$1"
  wait "$1" || fail "SIGTERM gave the exit status $?"
}

as_process_1_of_any_uid_it_stops_on_sigterm_tells_its_clients_and_loses_nothing() {
  need_namespaces
  serve contained_program --data world --set world.generator=void
  local server=$!
  "$build/cindertide" bots --connect "127.0.0.1:$port" --count 1 --seconds 200 >bots.log 2>&1 &
  await server.log 'joined'
  echo 'fill 1 1 200 3 3 200 wood' >&3
  await replies.log '"cells":9'
  stop_contained "$server"
  await bots.log 'stopping'
  (contained_program exec --data world) <<<'count 1 1 200 3 3 200 wood' >reopened.log
  expect reopened.log '"cells":9'
}

as_process_1_it_stops_on_sigterm_during_start_up() {
  need_namespaces
  # The first waits for its config, and the second is in its scene.
  mkfifo server.toml
  contained_program serve --config server.toml 2>server.log &
  exec 4>server.toml
  stop_contained $!

  printf 'tick 1000000000\n%.0s' {1..1000} >endless.scene
  contained_program serve --set net.port=0 --set http.port=0 --set world.generator=void \
    --set world.scene=endless.scene --data world 2>server.log &
  await server.log 'http://'
  stop_contained $!
}

an_unwritable_data_folder_is_named_with_the_uid() {
  need_namespaces
  mkdir -m 555 locked
  ! (contained_program serve --set net.port=0 --set http.port=0 --data locked) 2>server.log ||
    fail "it should have failed"
  expect server.log 'locked as UID 54321'
}

dashboard=$root/docker/monitoring/dashboard.json
"$2"
