-- Every function, event and command of release 1's docs/scripting.md that needs no player.
local ct = cindertide
local checks = require("lib.checks")
local gives, ok = checks.gives, { ok = true }

-- The sandbox
assert(require("lib.checks") == checks and load("return 1 + 1")() == 2)
assert(coroutine.wrap(function() coroutine.yield(utf8.len("Zoë")) end)() == 3)
assert(table.concat({ math.floor(1.5), ("x"):rep(2) }, " ") == "1 xx")
assert(setmetatable({}, { __index = { key = 1 } }).key == 1 and not pcall(ct.flames))
collectgarbage("collect")
print("holding", collectgarbage("count"))

-- Commands
gives({ cells = 4096 }, ct.command("fill 0 0 0 63 63 0 stone"))
assert(type(ct.command("despawn 999").error) == "string")
local nothing, cause = ct.despawn(999)
assert(nothing == nil and type(cause) == "string")
gives({ cells = 4 }, ct.fill(0, 0, 0, 1, 1, 0, "wood", { map = "arena" }))
gives({ cells = 4, volume = 0 }, ct.count(0, 0, 0, 9, 9, 9, "wood", { map = 7 }))
gives({ columns = 1 }, ct.load(64, 0, 64, 0))
gives({ columns = 1 }, ct.unload(64, 0, 64, 0))
gives(ok, ct.slope(2, 2, 0, 0.5, -0.5))
gives({ floor = 1, loaded = true }, ct.floor(5.5, 5.5))
gives({ amount = 100 }, ct.pour(5, 5, 1, "water", 100))
gives({ block = "air", fluid = "water", amount = 100 }, ct.cell(5, 5, 1))
gives({ fluid = "water", x = 5, y = 5, z = 1 },
  ct.raycast(5.5, 5.5, 9, 0, 0, -1, 20, { fluids = true }))
gives({ cells = 1 }, ct.drain(5, 5, 1, 5, 5, 1, "water"))
gives({ history = { { by = "script", action = "drain" } } }, ct.history(5, 5, 1, { limit = 1 }))
gives({ fire = 7 }, ct.ignite(0, 0, { seed = 7, intensity = 0.5, map = "arena" }))
assert(ct.flames(0, 0, 0, 9, 9, 9, { map = "arena" }) == 1 and ct.flames(0, 0, 0, 9, 9, 9) == 0)
gives({ cells = 1 }, ct.extinguish({ map = "arena" }))

local crate = ct.spawn("crate", 10.5, 10.5, 1).entity
local walker = ct.spawn("walker", 14.5, 10.5, 1).entity
gives(ok, ct.target(walker, crate))
gives(ok, ct.target(walker, "none"))
gives(ok, ct.push(walker, 0, 0, 1))
gives({ kind = "walker", velocity = { 0, 0, 1 } }, ct.entity(walker))
gives({ entity = walker }, ct.teleport(walker, 20.5, 10.5, 1))
gives(ok, ct.despawn(walker))

local watcher = ct.watch(0, 0, 31, 31).watcher
gives({ in_sync = true }, ct.watcher(watcher))
gives(ok, ct.unwatch(watcher))
gives({ bodies = 1 }, ct.status())
assert(ct.help("fill").text:find("fill") and #ct.players().players == 0)
gives(ok, ct.say("a line with map=7 # in it"))

gives({ cells = 8 }, ct.protect("hut", 30, 30, 1, 31, 31, 2, { owner = "ann" }))
gives({ regions = { { name = "hut", owner = "ann" } } }, ct.regions())
gives({ cells = 8 }, ct.unprotect("hut"))
gives({ players = 0 }, ct.ban("mallory", "set fire to the mill"))
gives({ bans = { { identity = "mallory", reason = "set fire to the mill" } } }, ct.bans())
gives(ok, ct.unban("mallory"))
gives({ players = 0 }, ct.allow("ann"))
gives({ allowed = { { identity = "ann" } } }, ct.allowed())
gives(ok, ct.disallow("ann"))
gives({ players = 0 }, ct.op("ann"))
gives({ operators = { { identity = "ann" } } }, ct.operators())
gives(ok, ct.deop("ann"))

ct.add_command("greet WHO [times=N]", "Gives a table.", function(words)
  return { who = words[1], times = words.times }
end)
ct.add_command("motto", "Gives a string.", function() return "keep dry" end)
ct.add_command("nod", "Gives nothing.", function() end)
ct.add_command("refuse", "Fails.", function() return nil, "not today" end)
assert(ct.command("refuse").error)

-- The world
local hit = ct.raycast(10.5, 10.5, 9, 0, 0, -1, 20)
assert(hit.entity == crate and math.abs(hit.distance - 7.2) < 0.01)
local ground = { block = "stone", x = 10, y = 10, z = 0, distance = 8, normal = { 0, 0, 1 } }
gives(ground, ct.raycast(10.5, 10.5, 9, 0, 0, -1, 20, { entities = false }))
gives({ point = { 10.5, 10.5, 1 } }, ct.raycast(10.5, 10.5, 9, 0, 0, -1, 20, { ignore = crate }))
assert(ct.raycast(10.5, 10.5, 9, 0, 0, 1, 20) == nil)
gives({ crate }, ct.entities(8, 8, 0, 12, 12, 3))
assert(ct.set_health(crate, 20) == true and ct.entity(crate).health == 20)
local x, y, z = ct.spawn_point()
assert(x // 1 == 128 and y // 1 == 128 and z >= 0 and ct.spawn_point({ map = "arena" }) // 1 == 32)

-- Data
assert(ct.to_json({ 1, "two" }) == '[1,"two"]' and ct.to_json({ yes = true }) == '{"yes":true}')
gives({ list = { 1, 2.5 } }, ct.from_json('{"list": [1, 2.5], "none": null}'))
nothing, cause = ct.from_json("{")
assert(nothing == nil and type(cause) == "string")
ct.set("score.ann", { best = 3, rounds = { true, "lost" } })
ct.set("score.bob", 1.5)
ct.set("season", "dry")
gives({ best = 3, rounds = { true, "lost" } }, ct.get("score.ann"))
assert(#ct.keys() == 3 and #ct.keys("score.") == 2)
ct.set("score.ann", nil)
gives({ "score.bob" }, ct.keys("score."))
ct.set_data(crate, "load", { 3 })
assert(ct.get_data(crate, "load") == "[3]" and ct.get_data(crate, "other") == nil)

-- Time
local started, runs = ct.now(), 0
local on_time, thrice, ticked = checks.await("after"), checks.await("every"), checks.await("tick")
ct.after(5, function() if ct.now() == started + 5 then on_time() end end)
ct.cancel(ct.after(1, function() checks.await("a cancelled timer ran") end))
local timer
timer = ct.every(2, function()
  runs = runs + 1
  if runs == 3 then ct.cancel(timer) end
end)
ct.on("tick", function(tick)
  if tick == started + 20 and runs == 3 then thrice() end
  if tick == ct.now() then ticked() end
end)

-- Events
local function positive(field) return function(event) return event[field] > 0 end end

ct.zone("air", 40, 8, 10, 42, 12, 14)
ct.zone("gone", 40, 8, 10, 42, 12, 14)
ct.zone("gone")
assert(ct.protect("landing", 40, 8, 4, 42, 12, 6))
local faller = ct.spawn("walker", 41.5, 10.5, 20).entity
for _, region in ipairs({ "air", "landing" }) do
  checks.event("enter", { entity = faller, region = region })
  checks.event("exit", { entity = faller, region = region })
end
ct.on("enter", function(event) assert(event.region ~= "gone") end)
checks.event("damage", { entity = faller, cause = "fall", map = 0, x = 41.5, y = 10.5, z = 1 },
  function(event) return event.amount > 0 and type(event.fatal) == "boolean" end)

assert(ct.fill(50, 50, 1, 50, 50, 1, "wood"))
checks.event("ignition", { fire = 9, cause = "lit", map = 0, x = 50, y = 50, z = 1 })
checks.event("explosion", { map = 0, x = 50, y = 50, z = 2 }, positive("radius"))
local boulder = ct.spawn("boulder", 51.5, 50.5, 1).entity
checks.event("damage", { entity = boulder, cause = "blast", fatal = false }, positive("amount"))

assert(ct.fill(9, 49, 1, 11, 51, 2, "stone"))
assert(ct.fill(10, 50, 1, 10, 50, 2, "lava"))
assert(ct.fill(11, 50, 2, 11, 50, 2, "thatch"))
checks.event("ignition", { cause = "heat", x = 11, y = 50, z = 2 })
local doomed = ct.spawn("walker", 10.5, 50.5, 1).entity
ct.set_health(doomed, 1)
checks.event("death", { entity = doomed, fatal = true }, function(event)
  return event.cause == "fluid" or event.cause == "fire"
end)
checks.event("death", { entity = crate, cause = "script" })

ct.after(1, function()
  assert(ct.ignite(50, 50, 1, { seed = 9 }))
  assert(ct.fill(50, 50, 2, 50, 50, 2, "gas"))
  ct.set_health(crate, 0)
end)
