-- What a script has still to see, and its `report` command.
local checks = {}
local waiting = {}

-- Whether `value` has all that `wanted` has. Replies and events may gain fields.
function checks.has(value, wanted)
  if type(wanted) ~= "table" then return value == wanted end
  if type(value) ~= "table" then return false end
  for key, each in pairs(wanted) do
    if not checks.has(value[key], each) then return false end
  end
  return true
end

function checks.gives(wanted, value, cause)
  if checks.has(value, wanted) then return value end
  error(("got %s (%s)"):format(value and cindertide.to_json(value), cause), 2)
end

-- Returns a function to call once the thing has happened.
function checks.await(what)
  waiting[what] = true
  return function() waiting[what] = nil end
end

-- Waits for an event that has these fields, and for which `also` holds.
function checks.event(name, fields, also)
  local done = checks.await(name .. " " .. cindertide.to_json(fields))
  cindertide.on(name, function(event)
    if checks.has(event, fields) and (not also or also(event)) then done() end
  end)
end

cindertide.add_command("report", "Lists what has not happened.", function()
  local missing = {}
  for what in pairs(waiting) do missing[#missing + 1] = what end
  return { missing = table.concat(missing, "; ") }
end)

return checks
