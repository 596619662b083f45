-- The most valuable load that fits.   knapsack.lua CAPACITY WEIGHT:VALUE...
-- A choice is the number of an item, or "-" to leave it out.
local words = #arg > 0 and arg or { "4", "1:3", "1:2", "2:4", "2:5" }
local capacity = assert(math.tointeger(tonumber(words[1])), "give a whole capacity")
local weights, values = {}, {}
for item = 1, #words - 1 do
  local weight, value = words[item + 1]:match("^(%d+):(.+)$")
  weights[item] = assert(tonumber(weight), "give each item as WEIGHT:VALUE")
  values[item] = assert(tonumber(value), "give each item as WEIGHT:VALUE")
end

return {
  goal = "max",
  start = function() return { decided = 0, room = capacity, value = 0 } end,
  choices = function(state)
    return state.decided < #weights and { state.decided + 1, "-" } or {}
  end,
  apply = function(state, item)
    local weight, value = weights[item] or 0, values[item] or 0
    if weight > state.room then return nil, "it does not fit" end
    return { decided = state.decided + 1, room = state.room - weight, value = state.value + value }
  end,
  solved = function(state) return state.decided == #weights end,
  cost = function(state) return state.value end,

  -- The value so far does not bear on what can still be packed, so it is no part of this.
  subproblem = function(state) return state.room * (#weights + 1) + state.decided end,

  show = function(state) return "room " .. state.room end,
}
