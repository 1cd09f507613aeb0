#!/usr/bin/env bash
# server.sh BUILD_FOLDER CHECK: release 1's commands, scripts, configs, scenes and routes work.
release=$(cd "$(dirname "$0")" && pwd)
source "$release/../support.sh"

for file in password jwt.secret admin.token rcon.password; do new_secret >$file; done
: >empty.lua
cat >small.toml <<'END'
[world]
generator = "void"
size = 256
height = 128
[net]
view_radius = 1
[jwt]
secret_file = "jwt.secret"
[[map]]
id = 7
name = "arena"
size = 64
END

token() { "$cindertide" token "$1" --name "${1^}" --seconds 600 --config small.toml; }
run() { "$cindertide" exec "${@:2}" <<<"$1" 2>>exec.log; }

# exits_with STATUS COMMAND...
exits_with() {
  local status=0
  "${@:2}" >output.log 2>&1 || status=$?
  ((status == $1)) || fail "${*:2} gave status $status, and not $1"
}

# stay IDENTITY [ACTION...] leaves a player in the world.
stay() {
  visit '' "$(token "$1")" '' "${@:2}" stay >"$1.json" &
  await "$1.json" identity
}

start_with_a_peer() {
  build_visitor
  start_south >peer.toml
  cat small.toml peer.toml >north.toml
  start --data data --config north.toml "$@"
}

# ---- Commands ----

commands_give_their_replies() {
  cp "$release"/commands/{model.vox,heights.png} .
  exec_transcript "$release/commands/exec.txt" --data data --config small.toml \
    --set script.path=empty.lua
  [[ -s 'a picture.png' && -s stream.bin && -s copy/world.db && -s data/backup/world.db ]] ||
    fail "a command did not write its file"
}

commands_act_on_players() {
  start_with_a_peer
  ask 'fill 120 120 0 135 135 0 stone' >/dev/null
  stay ann 'build 130 128 1 wood'
  stay bob
  stay cy
  serve_transcript "$release/commands/serve.txt"
  await ann.json '"closed":"kicked"'
  await bob.json '"closed":"banned"'
  eventually '{"transfers": {"sent": 1, "unsettled": 0}}' ask status
  check '{"restored": false}' ask 'recall cy'
  check '{"ok": true}' ask shutdown
  wait "$server"
}

subcommands_take_their_flags() {
  local world=(--data data --config small.toml)
  run $'fill 0 0 0 1 1 1 stone\ntick 10\nfill 0 0 0 1 1 1 air\ntick 10' "${world[@]}" >/dev/null
  check '{"ok": true, "tick": 20, "hash": "<string>", "problems": [], "checkpoints": "<array>"}' \
    "$cindertide" verify data
  jq -e 'has("set_aside")' reply.json >/dev/null
  check '{"tick": 20, "hash": "<string>"}' "$cindertide" backup data copy
  check '{"tick": 20, "hash": "<string>", "verified": true, "from": 0}' "$cindertide" replay copy
  check '{"tick": 10}' "$cindertide" replay data --from 10 --until 10 --out undone
  CINDERTIDE_DATA=undone CINDERTIDE_CONFIG=small.toml check '{"block": "stone"}' run 'cell 0 0 0'

  exits_with 0 "$cindertide" --version
  exits_with 0 "$cindertide" serve --help
  exits_with 1 "$cindertide" exec <<<'despawn 1'
  exits_with 2 "$cindertide" exec --no-such-flag
  exits_with 2 "$cindertide" config --set net.prot=1

  make_certificate
  local tls=(--set tls.certificate=cert.pem --set tls.key=key.pem)
  start "${world[@]}" "${tls[@]}"
  ask 'fill 96 96 0 159 159 0 stone' >/dev/null
  exits_with 0 "$cindertide" healthcheck --set "http.port=$http_port" "${tls[@]}"
  exits_with 0 "$cindertide" healthcheck --ready --set "http.port=$http_port" "${tls[@]}"
  { token ann && token bob; } >tokens.txt
  exits_with 0 "$cindertide" bots --connect "127.0.0.1:$port" --count 2 --mirrors 1 --seconds 0.5 \
    --seed 3 --elements --range 8 --delay 5 --jitter 5 --loss 1 --tcp-only --tokens tokens.txt \
    --tls --ca-file cert.pem
  check '{"net": {"joins": 2}}' ask status
}

# ---- Scripts ----

a_script_runs_the_world() {
  exec_transcript "$release/scripts/world.txt" --config small.toml \
    --set "script.path=$release/scripts/world.lua"
}

a_script_runs_its_players() {
  start_with_a_peer --set "script.path=$release/scripts/players.lua"
  stay ann 'say hello' 'build 130 128 1 wood' 'build 130 129 1 snow' 'send order tea'
  await ann.json '"closed":"kicked"'
  check '{"edits": ["accepted", "forbidden"]}' head -n 1 ann.json
  stay bob 'send order passage'
  eventually '{"missing": ""}' ask report
  eventually '{"script": {"failures": 0}, "transfers": {"sent": 1, "unsettled": 0}}' ask status
  check '{"ok": true}' ask finish
  wait "$server"
}

firebreak_plays() {
  build_visitor
  start --data data --config "$release/configs/firebreak.toml" --set net.view_radius=1
  check '{"edits": ["forbidden"]}' visit Ann '' '' 'build 130 128 2 wood'
  check '{"round": 1, "score": 0, "best": 0}' ask scores
  check '{"cells": 180}' ask 'count 0 0 0 255 255 63 wood'
  check '{"script": {"loaded": 1, "failures": 0}}' ask status
  stop
}

# ---- Configs ----

# Each `key = value` of a config's plain tables, after the table's name. Paths are left out, since
# `config` prints them in full.
settings_of() {
  awk '/^\[/ { table = $1 } { sub(/ +# .*/, "") }
    /^[a-z_]+ = / && table !~ /^\[\[/ && !/(_file|path|scene|folder|certificate|key) = / {
      print table, $0
    }' "$1" | sort
}

# The settings of the file are among those that `config` prints, and its output loads again.
keeps_its_settings() {
  "$cindertide" config --config "$1" >printed.toml 2>config.log || fail "$1 does not load"
  comm -23 <(settings_of "$1" | grep -v '= ""$') <(settings_of printed.toml) >lost.log
  [[ ! -s lost.log ]] || fail "$1 lost settings"
  exits_with 0 "$cindertide" config --config printed.toml
}

copy_configs() {
  cp "$release"/configs/* .
  new_secret | tee secret >transfer.secret
  make_certificate
  openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out private.pem
  openssl pkey -in private.pem -pubout -out public.pem
  echo 'spawn goat 256.5 256.5 47' >start.scene
  mkdir files
}

configs_load() {
  copy_configs
  for file in "$release"/configs/*.toml; do keeps_its_settings "${file##*/}"; done
  exits_with 0 "$cindertide" token ann --config key-pair.toml

  # Secrets given as they are, by variable and by flag, which beats the variable.
  CINDERTIDE_NET__PORT=7000 CINDERTIDE_NET__REACH=4 CINDERTIDE_LOGIN__PASSWORD=$(new_secret) \
    CINDERTIDE_ADMIN__TOKEN_FILE=admin.token CINDERTIDE_IMAGE_TAG=latest \
    "$cindertide" config --set net.reach=5 --set "jwt.secret=$(new_secret)" \
    --set "rcon.password=$(new_secret)" --set "transfer.secret=$(new_secret)" \
    --set transfer.name=north >printed.toml
  expect printed.toml '^port = 7000 '
  expect printed.toml '^reach = 5 '

  check '{"cells": 1}' run 'fill 255 255 63 255 255 63 stone map=arena' --config arena.toml
  check '{"entity": 1}' run 'spawn raft 5 5 5' --config raft.toml
  check '{"cells": 1}' run 'fill 0 0 0 0 0 0 thatch' --config materials.toml
  cat >tar.txt <<'END'
> fill 0 0 0 3 2 1 stone
{"cells": 24}
> fill 1 1 1 1 1 1 tar
{"cells": 1}
> fill 2 1 1 2 1 1 lava
{"cells": 1}
> settle 600
{"asleep": true}
> cell 1 1 1
{"block": "asphalt"}
END
  exec_transcript tar.txt --config tar.toml
}

base64url() { basenc --base64url -w 0 | tr -d =; }

# As a game's own account service would make it.
outside_token() {
  local signed
  signed=$(printf '{"alg":"HS256","typ":"JWT"}' | base64url).$(printf %s "$1" | base64url)
  printf %s. "$signed"
  printf %s "$signed" | openssl dgst -sha256 -hmac "$(<jwt.secret)" -binary | base64url
  echo
}

a_server_runs_with_every_key_set() {
  copy_configs
  start --data data --config every-key.toml
  check '{"ready": true, "port": "<number>", "http_port": "<number>", "rcon_port": "<number>",
    "admin_port": "<number>"}' echo "$ready"
  check '{"kind": "goat", "health": 30}' ask 'entity 1'
  check '{"cells": 1}' ask 'fill 0 0 127 0 0 127 straw map=arena'
  check '{"players": 0}' ask 'allow 1234'
  outside_token '{"uid": 1234, "user_metadata": {"name": "Zoë"}, "iss": "accounts",
    "aud": ["shop", "game"], "exp": '"$((EPOCHSECONDS + 600))"'}' >tokens.txt
  exits_with 0 "$cindertide" bots --connect "127.0.0.1:$port" --seconds 0.2 --tokens tokens.txt \
    --ca-file cert.pem
  stop
  expect server.log 'Zoë'
  jq -e -s 'all(.time and .level and .message)' server.log >/dev/null
}

# ---- Scenes ----

scenes_run() {
  local scene
  for scene in dam-break forest-fire gas-chain u-bend; do
    check '{"tick": 120}' run 'tick 120' --set "world.scene=$release/scenes/$scene.scene"
  done
  exits_with 0 "$cindertide" exec "$release/scenes/pond.scene"
  expect output.log '"in_sync":true'
  exits_with 0 "$cindertide" exec "$release/scenes/tour.scene" --set world.generator=demo \
    --set "world.scene=$release/scenes/demo.scene"
  exits_with 0 "$cindertide" exec "$release/scenes/demo-picture.scene" --set world.generator=demo \
    --set world.scene=demo
  for scene in 'the pond' flood fire blast demo-world; do
    [[ -s $scene.png ]] || fail "there is no $scene.png"
  done
}

# ---- Routes and RCON ----

# request STATUS PORT METHOD PATH [TOKEN [BODY]] prints the body of the response.
request() {
  local body=${6-} head=("$3 $4 HTTP/1.1" "Host: 127.0.0.1:$2" 'Connection: close')
  [[ -z ${5-} ]] || head+=("Authorization: Bearer $5")
  exec 5<>"/dev/tcp/127.0.0.1/$2"
  { printf '%s\r\n' "${head[@]}" "Content-Length: ${#body}" '' && printf %s "$body"; } >request.txt
  cat request.txt >&5
  cat <&5 >response.log
  expect response.log "^HTTP/1.1 $1 "
  sed '1,/^\r$/d' response.log
}

# The figures are read once a second.
has_every_metric() {
  local water='^cindertide_fluid_added_total\{fluid="water"\} 255$' name
  for _ in {1..300}; do
    request 200 "$1" GET /metrics >metrics.txt
    if grep -Eq "$water" metrics.txt; then break; fi
    sleep 0.2
  done
  expect metrics.txt "$water"
  expect metrics.txt '^cindertide_tick_duration_seconds_bucket\{le="0.0166"\} '
  while read -r name; do
    expect metrics.txt "^$name(_count)?[ {]"
  done <"$release/commands/metrics.txt"
}

routes_and_rcon_answer() {
  mkdir files
  start --data data --config small.toml --set admin.port=0 --set admin.token_file=admin.token \
    --set admin.folder=files --set rcon.port=0 --set rcon.password_file=rcon.password
  local admin_port rcon_port each
  admin_port=$(jq .admin_port <<<"$ready")
  rcon_port=$(jq .rcon_port <<<"$ready")
  for each in "$http_port" "$admin_port"; do
    [[ $(request 200 "$each" GET /healthz) == serving ]] || fail "/healthz is not serving"
    [[ $(request 200 "$each" GET /readyz) == serving ]] || fail "/readyz is not serving"
  done

  local api=("$admin_port" POST /api/command "$(<admin.token)")
  check '{"cells": 1}' request 200 "${api[@]}" 'fill 0 0 0 0 0 0 water'
  check '{"cells": 8}' request 200 "${api[@]}" '{"command": "fill 4 4 4 5 5 5 stone"}'
  check '{"history": [{"by": "remote"}]}' request 200 "${api[@]}" 'history 4 4 4'
  check '{"width": "<number>"}' request 200 "${api[@]}" 'picture view.png 0 0 7 7 scale=1'
  [[ -s files/view.png ]] || fail "the picture is not in admin.folder"
  check '{"error": "<string>"}' request 422 "${api[@]}" 'despawn 1'
  request 400 "${api[@]}" $'status\nstatus' >/dev/null
  request 401 "$admin_port" POST /api/command "$(new_secret)" status >/dev/null
  has_every_metric "$admin_port"

  rconclt "$(<rcon.password)@127.0.0.1:$rcon_port" cell 4 4 4 >rcon.log
  expect rcon.log stone
  rconclt "$(<rcon.password)@127.0.0.1:$rcon_port" despawn 1 >rcon.log
  expect rcon.log '^error: '
}

"$2"
