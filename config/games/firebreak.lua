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
-- While nobody is connected, the flames are out, and this lists where they were.
local paused_flames
-- What players who left this round had: their buckets by identity, and where the latest stood.
local left_buckets, left_place = {}, nil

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

local function buckets_of(player) return tonumber(ct.get_data(player, "buckets")) or 0 end
local function refill(player) ct.set_data(player, "buckets", BUCKETS) end

local function anyone_connected()
  for _, each in ipairs(ct.playing()) do
    if each.connected then return true end
  end
end

local function pause()
  local flames = {}
  for x = -30, 30 do
    if ct.flames(box(x, -15, 0, x, 15, 0)) > 0 then
      for y = Y - 15, Y + 15 do
        if ct.cell(X + x, y, Z).fire > 0 then table.insert(flames, { X + x, y }) end
      end
    end
  end
  assert(ct.extinguish(meadow()))
  paused_flames = flames
end

local function go_on()
  for _, flame in ipairs(paused_flames or {}) do
    local lit, cause = ct.ignite(flame[1], flame[2], Z)
    -- Water may have come meanwhile. With any other cause, as a full disk, the round stays paused.
    if not lit and not cause:find("burn") then return end
  end
  paused_flames = nil
end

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
  burning, seconds, left_buckets, left_place = true, 0, {}, nil
end

local function end_round(won)
  local points = won and saved.round * ct.count(meadow("grass")).cells // 10 or 0
  local score = won and saved.score + points or 0
  local after = { round = won and saved.round + 1 or 1, score = score }
  after.best = math.max(saved.best, score)
  -- First, since it raises an error on a full disk, and the timer then tries again.
  ct.set("firebreak", after)
  news = won and ("The village is safe: %d points"):format(points) or "The village is on fire"
  ct.tell(nil, news)
  ct.send(nil, "round", { round = saved.round, won = won, points = points })
  saved, burning, seconds = after, false, PAUSE
end

local function show(player)
  local state = burning and ("%d s | %d flames | %d buckets"):format(
    seconds, ct.flames(meadow()), buckets_of(player)
  ) or ("%s | starts in %d s"):format(news, seconds)
  ct.send(player, "status", ("Round %d | score %d | %s"):format(saved.round, saved.score, state))
end

ct.every(SECOND, function()
  if not burning then
    seconds = anyone_connected() and math.max(seconds - 1, 0) or PAUSE
    if seconds == 0 then start_round() end
  elseif paused_flames then
    if anyone_connected() then go_on() end
  elseif ct.flames(village()) > 0 then end_round(false)
  elseif ct.flames(meadow()) == 0 then end_round(true)
  elseif not anyone_connected() then pause()
  else seconds = seconds + 1 end
  for _, each in ipairs(ct.playing()) do show(each.player) end
end)

ct.on("resume", go_on)

-- Joining in mid-round gains nothing, even as a new guest: no water, and no way back to the well.
ct.on("join", function(event)
  go_on()
  local had = left_buckets[event.identity]
  if burning and not had and left_place then ct.teleport(event.player, table.unpack(left_place)) end
  ct.tell(event.player, "Fire comes from the west. Dig or pour water to save the village!")
  ct.set_data(event.player, "buckets", burning and (had or 0) or BUCKETS)
  show(event.player)
end)

local function note_absence(event)
  local body = burning and ct.entity(event.player)
  if not body then return end
  left_buckets[event.identity], left_place = buckets_of(event.player), body.position
end
ct.on("drop", note_absence)
ct.on("leave", note_absence)

ct.on("edit", function(edit)
  if not burning or paused_flames then return false, "Wait for the round to start" end
  if edit.x >= X + 21 then return false, "Leave the village as it is" end
  local block = ct.cell(edit.x, edit.y, edit.z).block
  if edit.action == "dig" and block ~= "stone" then return true end
  if edit.action ~= "pour" or edit.substance ~= "water" then
    return false, "Dig grass, or pour water"
  end
  -- The world would refuse this too, but only after the bucket was taken.
  if block ~= "air" then return false, "Pour into an open space" end
  local buckets = buckets_of(edit.player)
  if buckets == 0 then return false, "Fill your buckets at the well" end
  ct.set_data(edit.player, "buckets", buckets - 1)
end)

ct.zone("well", box(4, -1, 0, 6, 1, 2))
ct.on("enter", function(event)
  if event.player and event.region == "well" then refill(event.player) end
end)

ct.add_command("scores", "Shows the round and the scores.", function() return saved end)

build()
