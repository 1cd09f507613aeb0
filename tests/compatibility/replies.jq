# Whether the input has all that is wanted. An object may have more keys, since replies grow, and
# "<number>", "<string>" and so on stand for any value of that type.
def matches($wanted):
  . as $got
  | if $wanted == "<\(type)>" then true
    elif type != ($wanted | type) then false
    elif type == "object" or type == "array" then
      (type == "object" or length == ($wanted | length))
      and all($wanted | keys[]; . as $key | $got | has($key) and (.[$key] | matches($wanted[$key])))
    elif type == "number" then (. - $wanted | fabs) < 0.001
    else . == $wanted
    end;

# A paragraph for each of the replies that does not match.
def mismatches($commands; $wanted):
  if length != ($commands | length) or length != ($wanted | length) then
    "\($commands | length) commands and \($wanted | length) wanted replies, but \(length) replies"
  else
    range(length) as $i
    | .[$i]
    | select(matches($wanted[$i]) | not)
    | "\($commands[$i])\n  gave \(tojson)\n  and not \($wanted[$i] | tojson)"
  end;
