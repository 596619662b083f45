-- Which of these numbers add up to the target?   subset_sum.lua TARGET NUMBER...
-- The four functions are all that a problem needs. `key` lets `count` remember subproblems.
local numbers = {}
for i, word in ipairs(#arg > 0 and arg or { 15, 8, 6, 7, 5, 3, 10, 9 }) do
  numbers[i - 1] = math.tointeger(tonumber(word))
  assert(numbers[i - 1] and numbers[i - 1] >= 0, "give a target and numbers, whole and from 0")
end
local target = numbers[0]

return {
  start = function() return { decided = 0, left = target } end,

  -- Take the next number, or leave it out. A choice is whatever should be printed for it.
  choices = function(state)
    local number = numbers[state.decided + 1]
    return number and { number, "-" } or {}
  end,

  apply = function(state, choice)
    local left = state.left - (choice == "-" and 0 or choice)
    if left < 0 then return nil, "that overshoots by " .. -left end
    return { decided = state.decided + 1, left = left }
  end,

  solved = function(state) return state.decided == #numbers and state.left == 0 end,

  key = function(state) return state.decided .. " " .. state.left end,
  show = function(state) return state.left .. " to go" end,
}
