-- Every function, event and command of release 1's docs/scripting.md that needs a player.
local ct = cindertide
local checks = require("lib.checks")
local gives = checks.gives

assert(ct.fill(120, 120, 0, 135, 135, 0, "stone"))

local function ann(fields)
  fields.name, fields.identity, fields.player = "Ann", "ann", 1
  return fields
end
checks.event("join", ann({}))
checks.event("chat", ann({ text = "hello" }))
checks.event("edit",
  ann({ action = "build", substance = "wood", map = 0, x = 130, y = 128, z = 1 }))
checks.event("message", ann({ message = "order", data = "tea" }))
checks.event("transfer_failed", ann({}), function(event) return #event.reason > 0 end)
checks.event("leave", ann({}), function(event) return ct.entity(event.player) end)
checks.event("leave", { identity = "bob" })

ct.on("join", function(event)
  if event.identity ~= "ann" then return end
  gives({ ann({}) }, ct.playing())
  ct.set_player(event.player, "visits", { count = 1 })
  gives({ count = 1 }, ct.get_player(event.player, "visits"))
  ct.set_data(event.player, "team", "red")
  ct.tell(event.player, "Welcome")
  ct.tell(nil, event.name .. " is here")
  ct.send(event.player, "status", "Round 1")
  ct.send(nil, "round", { round = 1 })
end)

ct.on("edit", function(edit)
  if edit.substance == "snow" then return false, "Not in summer" end
  return true
end)

-- The first transfer names a map that the other server lacks.
ct.on("message", function(event)
  if event.data == "tea" then
    gives({ entity = event.player }, ct.transfer(event.player, "south", { map = "nowhere" }))
  else
    gives({ entity = event.player }, ct.transfer(event.player, "south", 100.5, 80.5, 64))
  end
end)
ct.on("transfer_failed", function(event) gives({ entity = 1 }, ct.kick(event.player, "No way")) end)

ct.add_command("finish", "Takes Bob back, and ends the match.", function()
  gives({ restored = false }, ct.recall("bob"))
  return assert(ct.shutdown())
end)
