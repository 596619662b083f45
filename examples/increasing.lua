-- The longest increasing subsequence.   increasing.lua NUMBER...
-- A choice is a place in the list. The cost is the length, and the goal is to raise it.
local numbers = { 3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6 }
if #arg > 0 then numbers = {} end
for i, word in ipairs(arg) do numbers[i] = assert(tonumber(word), "give numbers") end

local function larger_ones(state)
  local places = {}
  for place = state.place + 1, #numbers do
    if numbers[place] > (numbers[state.place] or -math.huge) then places[#places + 1] = place end
  end
  return places
end

return {
  goal = "max",
  start = function() return { place = 0, length = 0 } end,
  choices = larger_ones,
  apply = function(state, place)
    return { place = place, length = state.length + 1, before = state }
  end,

  -- Every increasing subsequence is a solution, and may still be extended.
  solved = function() return true end,
  cost = function(state) return state.length end,
  -- At the very best, every larger number to the right could follow.
  bound = function(state) return state.length + #larger_ones(state) end,
  -- What can follow depends only on the last place.
  subproblem = function(state) return state.place end,

  show = function(state)
    local taken = {}
    while state.before do taken[state.length], state = numbers[state.place], state.before end
    return table.concat(taken, " ")
  end,
}
