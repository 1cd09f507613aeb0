-- Firebreak: put out the fire before it reaches the village. Dig the grass from its path, or pour
-- water on it. The blue well fills your buckets. Each round that you win brings one more fire.
local ct = cindertide
local SECOND, BUCKETS, PAUSE = 60, 20, 5

-- Places are measured from the block under the spawn point. The village is to the east.
local spawn_x, spawn_y, spawn_z = ct.spawn_point()
local X, Y, Z = spawn_x // 1, spawn_y // 1, math.max(spawn_z // 1 - 1, 1)
local function box(x0, y0, z0, x1, y1, z1, ...)
  return X + x0, Y + y0, Z + z0, X + x1, Y + y1, Z + z1, ...
end
local function meadow(...) return box(-30, -15, 0, 30, 15, 0, ...) end
local function village() return box(21, -15, 0, 30, 15, 6) end

local saved = ct.get("firebreak") or { round = 1, score = 0, best = 0 }
local burning, seconds, news = false, PAUSE, "Get ready"

local function build()
  assert(ct.fill(box(-31, -16, -1, 31, 16, 3, "stone")))
  ct.fill(box(-30, -15, 1, 30, 15, 12, "air"))
  ct.fill(meadow("grass"))
  ct.fill(box(4, -1, 0, 6, 1, 0, "stone"))
  ct.fill(box(5, 0, 0, 5, 0, 0, "water"))
  for y = -11, 9, 10 do
    ct.fill(box(23, y, 1, 27, y + 3, 3, "wood"))
    ct.fill(box(22, y - 1, 4, 28, y + 4, 4, "thatch"))
  end
end

local function refill(player) ct.set_data(player, "buckets", BUCKETS) end

local function start_round()
  build()
  for _, each in ipairs(ct.playing()) do
    ct.teleport(each.player, X + 0.5, Y + 0.5, Z + 1)
    refill(each.player)
  end
  for fire = 1, saved.round do
    local x, y = X - 24 + fire % 5, Y + (fire * 7 + 5) % 25 - 12
    for beside = -1, 1 do ct.ignite(x, y + beside, Z) end
  end
  burning, seconds = true, 0
end

local function end_round(won)
  local points = won and saved.round * ct.count(meadow("grass")).cells // 10 or 0
  news = won and ("The village is safe: %d points"):format(points) or "The village is on fire"
  ct.tell(nil, news)
  ct.send(nil, "round", { round = saved.round, won = won, points = points })
  saved.round = won and saved.round + 1 or 1
  saved.score = won and saved.score + points or 0
  saved.best = math.max(saved.best, saved.score)
  ct.set("firebreak", saved)
  burning, seconds = false, PAUSE
end

local function show(player)
  local state = burning and ("%d s | %d flames | %s buckets"):format(
    seconds, ct.flames(meadow()), ct.get_data(player, "buckets")
  ) or ("%s | starts in %d s"):format(news, seconds)
  ct.send(player, "status", ("Round %d | score %d | %s"):format(saved.round, saved.score, state))
end

ct.every(SECOND, function()
  local players = ct.playing()
  if #players == 0 then
    -- A round that everyone has left is neither won nor lost.
    if burning then build() end
    burning, seconds = false, PAUSE
  elseif not burning then
    seconds = seconds - 1
    if seconds == 0 then start_round() end
  elseif ct.flames(village()) > 0 then end_round(false)
  elseif ct.flames(meadow()) == 0 then end_round(true)
  else seconds = seconds + 1 end
  for _, each in ipairs(players) do show(each.player) end
end)

ct.on("join", function(event)
  refill(event.player)
  ct.tell(event.player, "Fire comes from the west. Dig or pour water to save the village!")
  show(event.player)
end)

ct.on("edit", function(edit)
  if not burning then return false, "Wait for the round to start" end
  if edit.x >= X + 21 then return false, "Leave the village as it is" end
  if edit.action == "dig" and ct.cell(edit.x, edit.y, edit.z).block ~= "stone" then return true end
  if edit.action ~= "pour" or edit.substance ~= "water" then
    return false, "Dig grass, or pour water"
  end
  local buckets = tonumber(ct.get_data(edit.player, "buckets")) or 0
  if buckets == 0 then return false, "Fill your buckets at the well" end
  ct.set_data(edit.player, "buckets", buckets - 1)
end)

ct.zone("well", box(4, -1, 0, 6, 1, 2))
ct.on("enter", function(event)
  if event.player and event.region == "well" then refill(event.player) end
end)

ct.add_command("scores", "Shows the round and the scores.", function() return saved end)

build()
