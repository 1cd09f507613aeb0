-- Commands that store each kind of a script's data, and that show it again.
local ct = cindertide

local function entity_of(identity)
  for _, each in ipairs(ct.playing()) do
    if each.identity == identity then return each.player end
  end
  return math.tointeger(tonumber(identity))
end

ct.add_command("remember KEY", "Stores a value of every type.", function(words)
  ct.set(words[1], {
    text = "Zoë's " .. words[1], bytes = "\0\255\n", whole = 9007199254740993, part = 0.125,
    yes = true, no = false, list = { 1, "two", { 3 } }, [10] = "ten",
  })
end)

ct.add_command("forget KEY", "Erases it.", function(words) ct.set(words[1], nil) end)

ct.add_command("memories", "Shows all that is stored.", function()
  local all = {}
  for _, key in ipairs(ct.keys()) do
    local value = ct.get(key)
    -- JSON cannot hold these three as they are.
    value.bytes, value.whole = { value.bytes:byte(1, -1) }, tostring(value.whole)
    value.ten, value[10] = value[10], nil
    all[key] = value
  end
  return { keys = ct.keys(), values = all }
end)

ct.add_command("label ENTITY [TEXT]", "Sets or shows an entity's data.", function(words)
  if words[2] then ct.set_data(entity_of(words[1]), "label", words[2]) end
  return { label = ct.get_data(entity_of(words[1]), "label") }
end)

ct.add_command("wound WHO HEALTH", "Sets a body's health.", function(words)
  assert(ct.set_health(entity_of(words[1]), tonumber(words[2])))
end)

ct.add_command("pay IDENTITY COINS", "Fills a player's purse.", function(words)
  ct.set_player(entity_of(words[1]), "purse", { coins = tonumber(words[2]), gems = { "opal" } })
end)

local brought = {}
ct.on("join", function(event) brought[event.identity] = ct.get_player(event.player, "purse") end)
ct.add_command("purse IDENTITY", "Shows what a player joined with.", function(words)
  return { purse = brought[words[1]] }
end)
