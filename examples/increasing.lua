-- The longest increasing subsequence.   increasing.lua NUMBER...
-- `solve` finds the least cost, so the cost is minus the length. A choice is a place in the list.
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
  start = function() return { place = 0, length = 0, text = "" } end,
  choices = larger_ones,
  apply = function(state, place)
    return { place = place, length = state.length + 1, text = state.text .. numbers[place] .. " " }
  end,

  -- Every increasing subsequence is a solution, and may still be extended.
  solved = function() return true end,
  cost = function(state) return -state.length end,
  -- At the very best, every larger number to the right could follow.
  bound = function(state) return -(state.length + #larger_ones(state)) end,

  show = function(state) return state.text:sub(1, -2) end,
}
