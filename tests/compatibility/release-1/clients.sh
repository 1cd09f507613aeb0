#!/usr/bin/env bash
# clients.sh BUILD_FOLDER CHECK: programs written for release 1's client libraries build and play.
clients=$(cd "$(dirname "$0")/clients" && pwd)
source "$clients/../../support.sh"

start_stage() {
  cp "$clients"/stage.{toml,lua} .
  new_secret >password
  start --data data --config stage.toml "$@"
}

play() {
  timeout 200 "$@" >client.log 2>&1 || fail "the client failed"
  stop
}

a_c_program_built_with_its_header_runs() {
  link_client cc client -I "$clients/include" "$clients/client.c"
  diff <(grep -Po '^\S.* \Kcindertide_\w+(?=\()' "$clients/include/cindertide.h" | sort -u) \
    <(nm -u client | grep -Po 'cindertide_\w+' | sort -u) || fail "client.c leaves out a function"
  make_certificate
  start_stage --set tls.certificate=cert.pem --set tls.key=key.pem
  play ./client "127.0.0.1:$port" "$(<password)" cert.pem
}

# The value of each constant, and the offset and size of each field, by a program that prints them.
the_c_header_keeps_its_constants_and_fields() {
  cc -E -P "$clients/include/cindertide.h" | tr '\n' ' ' >header.i
  {
    printf '#include <cindertide.h>\n#include <stdio.h>\nint main(void) {\n'
    grep -Po 'CINDERTIDE_\w+' header.i | sed 's/.*/printf("& %d\\n", &);/'
    grep -Po 'typedef struct \KCindertide\w+ \{[^}]+' header.i | while read -r type fields; do
      for field in $(grep -Po '\w+(?=[,;])' <<<"$fields"); do
        echo "printf(\"$type.$field %zu %zu\\n\","
        echo "  offsetof($type, $field), sizeof(($type*)0)->$field);"
      done
    done
    echo '}'
  } >layout.c
  cc -I "$clients/include" -o before layout.c
  cc -I "$headers" -o today layout.c
  ./before >before.txt
  expect before.txt '^CINDERTIDE_EDIT_INTERRUPTED 8$'
  expect before.txt '^CindertideCell.slope_y 12 4$'
  ./today | diff before.txt -
  cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -I "$headers" "$clients/client.c"
}

a_cpp_program_builds_and_runs() {
  link_client c++ client -std=c++17 -I "$headers" "$clients/client.cpp"
  start_stage
  play ./client "127.0.0.1:$port" "$(<password)"
}

# Packing writes in the package's folder, which another test may be packing, so a copy is packed.
# Its dependencies come from this checkout, so that the test needs no registry.
install_package() {
  local web=$root/protocol/clients/typescript name
  mkdir -p source/clients/web node_modules/cindertide-client
  cp -r "$web"/{src,build.js,package.json,tsconfig*.json} source/clients/web
  ln -s "$web/node_modules" source/clients/web/node_modules
  ln -s "$root/protocol/schema" source/schema
  npm pack --offline ./source/clients/web >pack.log 2>&1 || fail "npm pack failed"
  tar -xzf cindertide-client-*.tgz --strip-components=1 -C node_modules/cindertide-client
  for name in typescript $(jq -r '.dependencies | keys[]' "$web/package.json"); do
    mkdir -p "$(dirname "node_modules/$name")"
    ln -s "$web/node_modules/$name" "node_modules/$name"
  done
  echo '{"type": "module"}' >package.json
}

a_typescript_program_type_checks_and_runs() {
  install_package
  cp "$clients/client.ts" .
  node node_modules/typescript/bin/tsc --strict --skipDefaultLibCheck --target es2022 \
    --module nodenext client.ts
  start_stage
  play node client.js "ws://127.0.0.1:$http_port/ws" "$(<password)"
}

"$2"
