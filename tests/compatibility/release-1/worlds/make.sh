#!/usr/bin/env bash
# make.sh BUILD_FOLDER: how release 1 made the worlds and answers in this folder. Never run it with
# another build: copy it for that release.
#
# Each world is served twice, and gets every kind of saved thing both times. So the one that is
# killed has them all in a checkpoint, and again in the journal in its world.db-wal.
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../support.sh"

run() {
  local command
  for command; do
    ask "$command" >reply.json
    ! grep -q '^{"error"' reply.json || fail "$command: $(<reply.json)"
  done
}

token() { "$cindertide" token "$1" --name "$2" --config game.toml; }

# arrive NAME CREDENTIAL GUEST_KEY [ACTION...] leaves a player in the world, and sets `identity`.
arrive() {
  rm -f arrived.json
  visit "$@" stay >arrived.json &
  await arrived.json identity
  identity=$(jq -r .identity arrived.json)
}

# place IDENTITY "X Y Z [map=M]" HEALTH COINS
place() {
  run "teleport $1 $2" "wound $1 $3" "pay $1 $4"
  sleep 1
}

first_run() {
  # Demo land: some as generated, some changed, and some changed and then unloaded.
  run 'load 32736 32736 32799 32799' 'fill 32760 32760 47 32762 32762 49 brick' \
    'slope 32760 32760 49 0.5 -0.25' 'fill 1000 1000 20 1003 1003 130 brick' \
    'fill 1001 1001 125 1002 1002 130 oil' 'unload 1000 1000 1003 1003'
  # The cellar: a floor, a reservoir at one end of a long channel, and a vat.
  run 'fill 0 0 0 127 31 0 stone map=cellar' 'fill 0 0 1 127 7 12 brick map=cellar' \
    'fill 17 1 1 126 6 12 air map=cellar' 'fill 1 1 1 15 6 10 water map=cellar' \
    'fill 1 1 11 15 6 12 air map=cellar' 'fill 2 20 1 6 24 2 brick map=cellar' \
    'fill 3 21 1 5 23 1 tar map=cellar' 'fill 3 21 2 5 23 2 air map=cellar' \
    'fill 10 20 1 10 20 1 peat map=cellar' 'ignite 10 20 1 seed=11 map=cellar'
  run 'spawn crate 32764.5 32772.5 47' 'spawn raft 20.5 20.5 1 map=cellar' 'label 1 apples' \
    'wound 1 25' 'remember first' 'remember gone'

  arrive Ann "$(<password)" "$(<ann.key)"
  ann=$identity
  jq -r .guest_key arrived.json >ann.key
  place "$ann" '32772.5 32770.5 47' 70 12
  run "kick $ann" "protect hut 32773 32768 47 32776 32771 50 owner=$ann"
  check '{"edits": ["accepted"]}' visit Ann "$(<password)" "$(<ann.key)" 'build 32774 32770 47 wood'

  # Dora goes to another server, which leaves a forwarding address.
  arrive Dora "$(token dora Dora)" ''
  run 'transfer dora south'
  eventually '{"transfers": {"sent": 1, "unsettled": 0}}' ask status

  run "allow $ann" 'allow mallory' 'allow 198.51.100.4' 'allow revoked' 'op cy' 'op demoted' \
    'ban mallory arson' 'ban 127.0.0.9 flooding the mill' 'ban pardoned' \
    'protect razed 0 0 0 1 1 1'
}

second_run() {
  run 'fill 32761 32761 49 32761 32761 49 snow' 'slope 32762 32762 49 -1 1' \
    'pour 4 22 2 tar 90 map=cellar' 'drain 4 22 2 4 22 2 map=cellar' \
    'fill 14 20 1 14 20 1 peat map=cellar' 'ignite 14 20 1 seed=22 map=cellar' \
    'remember second' 'forget gone' 'spawn boulder 30.5 20.5 1 map=cellar'
  boulder=$(jq .entity reply.json)
  run "label $boulder granite" 'allow bob' 'allow eve' 'disallow revoked' 'op dee' 'deop demoted' \
    'ban eve' 'ban 2001:db8::1 spam' 'unban pardoned' 'unprotect razed' \
    'protect vault 42 18 1 45 22 4 owner=bob map=cellar'

  # Bob leaves before the end, and Cy is playing when it comes.
  arrive Bob "$(token bob Bob)" ''
  place bob '40.5 20.5 1 map=cellar' 55 34
  run 'kick bob'
  check '{"edits": ["accepted"]}' visit Bob "$(token bob Bob)" '' 'build 43 20 1 brick'
  arrive Cy "$(token cy Cy)" ''
  place cy '32771.5 32767.5 47' 40 56

  # The last write makes all before it durable, with the first second of the flood.
  run 'fill 16 1 1 16 6 12 air map=cellar'
  sleep 1
  run 'fill 50 20 1 50 20 1 sand map=cellar'
}

# record FOLDER QUESTIONS writes a transcript, less what another release may work out otherwise.
record() {
  rm -rf copy && cp -r "$1" copy
  sed "s/BOULDER/$boulder/; /^#/d" "$2" >asked.txt
  "$cindertide" exec asked.txt --data copy --config game.toml 2>>exec.log |
    jq -c 'if .fire_id then .fire = "<number>" elif .ledger then {tick, ledger, fires} else . end' |
    paste -d '\n' <(sed 's/^/> /' asked.txt) -
}

cp "$here"/game.{toml,lua} .
new_secret >password
new_secret >jwt.secret
: >ann.key
build_visitor

for ending in stopped killed; do
  rm -rf south south.json
  start_south >peer.toml
  south=$!
  cat game.toml peer.toml >north.toml
  start --data $ending --config north.toml
  first_run
  stop
  start --data $ending --config north.toml
  second_run
  if [[ $ending == stopped ]]; then stop; else kill -KILL "$server" && ! wait "$server"; fi
  kill "$south" && wait "$south"
  tar --owner=0 --group=0 --numeric-owner -czf "$here/$ending.tar.gz" -C $ending .
  record $ending "$here/questions.txt" >"$here/$ending.txt"
done
record stopped "$here/questions-in-motion.txt" >"$here/stopped-in-motion.txt"
cp ann.key "$here"
