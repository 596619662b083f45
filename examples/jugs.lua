-- Measure an amount with unmarked jugs, in the fewest moves.   jugs.lua AMOUNT SIZE...
-- Pouring can undo itself, so the subproblems form cycles. No search goes round one.
local sizes = {}
for i, word in ipairs(#arg > 0 and arg or { 4, 3, 5 }) do
  sizes[i - 1] = assert(math.tointeger(tonumber(word)), "give an amount and sizes, all whole")
end
local amount = sizes[0]

-- Place 0 is the tap and the drain. A move's name is its two places, as in "0>2".
local moves, ends = {}, {}
for from = 0, #sizes do
  for to = 0, #sizes do
    if from ~= to then
      moves[#moves + 1] = from .. ">" .. to
      ends[moves[#moves]] = { from, to }
    end
  end
end

local function solved(state)
  for _, held in ipairs(state) do
    if held == amount then return true end
  end
  return false
end

return {
  start = function()
    local state = { moves = 0 }
    for jug = 1, #sizes do state[jug] = 0 end
    return state
  end,
  choices = function(state) return solved(state) and {} or moves end,
  apply = function(state, move)
    local from, to = table.unpack(ends[move])
    local poured = math.min(state[from] or math.huge, to > 0 and sizes[to] - state[to] or math.huge)
    if poured == 0 then return nil, "nothing would flow" end
    local after = { moves = state.moves + 1, table.unpack(state) }
    if from > 0 then after[from] = after[from] - poured end
    if to > 0 then after[to] = after[to] + poured end
    return after
  end,
  solved = solved,
  cost = function(state) return state.moves end,
  subproblem = function(state) return table.concat(state, " ") end,
  show = function(state) return table.concat(state, " ") end,
}
