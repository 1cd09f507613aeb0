#!/usr/bin/env bash
# worlds.sh BUILD_FOLDER CHECK: the worlds that release 1 saved open whole. See worlds/make.sh.
worlds=$(cd "$(dirname "$0")/worlds" && pwd)
source "$worlds/../../support.sh"

cp "$worlds"/game.{toml,lua} .
new_secret >password
new_secret >jwt.secret
new_secret >transfer.secret
game=(--config game.toml --set login.allow_list=true
  --set transfer.name=north --set transfer.secret_file=transfer.secret)

unpack() {
  answers=$worlds/$1.txt
  mkdir data
  tar --no-same-owner -xzf "$worlds/$1.tar.gz" -C data
}

# run FOLDER COMMAND
run() { "$cindertide" exec --data "$1" "${game[@]}" <<<"$2" 2>>exec.log; }

ledger_balances() {
  jq -e '.ledger | length == 4 and all(.present + .queued == .added - .removed)' >/dev/null ||
    fail "the ledger does not balance"
}

# The reservoir held 15 x 6 x 10 full cells. The rest of the ledger's water is the demo land's.
the_flood_runs_on_and_loses_nothing() {
  cat >flood.txt <<'END'
> cell 10 20 1 map=cellar
{"block": "peat", "fire_id": 11}
> cell 14 20 1 map=cellar
{"block": "peat", "fire_id": 22}
> cell 16 3 1 map=cellar
{"block": "air", "fluid": "water"}
> cell 126 3 1 map=cellar
{"fluid": null}
> status
{"fires": 2, "ledger": {"water": {"added": 521985, "removed": 0}, "oil": {"present": 6120},
 "gas": {"present": 212415}, "tar": {"present": 2295, "added": 2385, "removed": 90}}}
> settle 100000
{"asleep": true}
> cell 126 3 1 map=cellar
{"fluid": "water"}
> count 1 1 1 126 6 2 water map=cellar
{"volume": 229500}
> count 10 20 1 14 20 1 scorched map=cellar
{"cells": 2}
> status
{"fires": 0, "ledger": {"water": {"present": 521985, "queued": 0, "added": 521985, "removed": 0}}}
END
  exec_transcript flood.txt --data data "${game[@]}"
  grep '"ledger"' replies.json | while read -r status; do ledger_balances <<<"$status"; done
}

opens_under_exec() {
  # The tools come first, so that they meet the files as release 1 left them.
  check '{"ok": true, "problems": []}' "$cindertide" verify data
  check '{"tick": "<number>"}' "$cindertide" backup data early-copy
  exec_transcript "$answers" --data early-copy "${game[@]}"

  exec_transcript "$answers" --data data "${game[@]}"
  the_flood_runs_on_and_loses_nothing
  check '{"ok": true, "problems": []}' "$cindertide" verify data
  check '{"tick": "<number>"}' "$cindertide" backup data late-copy
  for folder in data late-copy; do
    exec_transcript "$answers" --data $folder "${game[@]}"
    check '{"volume": 229500}' run $folder 'count 1 1 1 126 6 2 water map=cellar'
  done
}

token() { "$cindertide" token "$1" --name "${1^}" --config game.toml; }
as_ann() { visit Ann "$(<password)" "$(<"$worlds/ann.key")" "$@"; }
with_token() { visit '' "$(token "$1")" '' "${@:2}"; }

players_return() {
  local ann
  ann=$(grep -Pom1 'guest:\w+' "$answers")
  check '{"name": "Ann", "identity": "'"$ann"'", "map": 0, "position": [32772.5, 32770.5, 47],
    "health": 70, "edits": ["accepted"]}' as_ann "build 32775 32770 $1 brick"
  check '{"name": "Bob", "map": 7, "position": [40.5, 20.5, 1], "health": 55,
    "edits": ["accepted"]}' with_token bob "build 44 20 $2 brick"
  # Cy is on no allow list and owns nothing, but is an operator.
  check '{"name": "Cy", "map": 0, "position": [32771.5, 32767.5, 47], "health": 40,
    "edits": ["accepted"]}' with_token cy "build 32773 32768 $1 brick"
  check '{"purse": {"coins": 12, "gems": ["opal"]}}' ask "purse $ann"
  check '{"purse": {"coins": 34, "gems": ["opal"]}}' ask 'purse bob'
  check '{"purse": {"coins": 56, "gems": ["opal"]}}' ask 'purse cy'
}

# The client library cannot choose its own address, so a relay does.
from_the_banned_address() {
  node -e '
    const net = require("net");
    const relay = net.createServer((client) => {
      const to = { host: "127.0.0.1", port: process.argv[1], localAddress: "127.0.0.9" };
      client.on("error", () => {}).pipe(net.connect(to).on("error", () => {})).pipe(client);
      relay.close();
    });
    relay.listen(0, "127.0.0.1", () => console.log(String(relay.address().port)));
  ' "$port" >relay.port &
  await relay.port '^[0-9]+$'
  port=$(<relay.port) "$@"
}

others_are_kept_out() {
  check '{"closed": "banned"}' with_token mallory
  check '{"closed": "banned"}' with_token eve
  check '{"closed": "banned"}' from_the_banned_address with_token bob
  for identity in revoked demoted pardoned; do
    check '{"closed": "not_allowed"}' with_token $identity
  done
  check '{"players": 0}' ask 'allow pardoned'
  check '{"edits": ["protected"]}' with_token pardoned 'build 32773 32769 47 brick'
}

opens_under_serve() {
  build_visitor
  start --data data "${game[@]}"
  serve_transcript "$answers"
  check '{"players": 0, "bodies": 3, "fires": 2}' ask status
  players_return 47 1
  others_are_kept_out
  check '{"restored": false}' ask 'recall dora'
  ask status | ledger_balances
  check '{"tick": "<number>"}' ask 'backup copy'
  stop
  check '{"ok": true}' "$cindertide" verify data
  check '{"ok": true}' "$cindertide" verify copy

  start --data data "${game[@]}"
  players_return 48 2
  check '{"closed": "banned"}' with_token mallory
  stop
}

a_stopped_world_opens_whole_under_exec() {
  unpack stopped
  cp -r data untouched
  exec_transcript "$worlds/stopped-in-motion.txt" --data untouched "${game[@]}"
  opens_under_exec
}

a_killed_world_opens_whole_under_exec() {
  unpack killed
  opens_under_exec
}

players_return_to_a_stopped_world() {
  unpack stopped
  opens_under_serve
}

players_return_to_a_killed_world() {
  unpack killed
  opens_under_serve
}

"$2"
