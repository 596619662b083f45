-- Queens on a board whose edges wrap round.   toroidal.lua N
-- With `undo`, `apply` may change its state in place, which saves copying it.
local n = assert(math.tointeger(tonumber(arg[1] or 7)), "give the size of the board")
local columns = {}
for column = 1, n do columns[column] = column end

local function mark(state, row, column, taken)
  state.column[column] = taken
  state.rising[(row + column) % n], state.falling[(row - column) % n] = taken, taken
end

return {
  start = function() return { column = {}, rising = {}, falling = {} } end,
  choices = function(state) return #state < n and columns or {} end,

  apply = function(state, column)
    local row = #state + 1
    if state.column[column] then return nil, "that column is taken" end
    if state.rising[(row + column) % n] or state.falling[(row - column) % n] then
      return nil, "a queen attacks it along a diagonal"
    end
    mark(state, row, column, true)
    state[row] = column
    return state
  end,

  undo = function(state, column)
    mark(state, #state, column, false)
    state[#state] = nil
  end,

  solved = function(state) return #state == n end,

  show = function(state)
    local rows = {}
    for row = 1, n do
      local queen = state[row]
      rows[row] = queen and ("."):rep(queen - 1) .. "♛" .. ("."):rep(n - queen) or ("."):rep(n)
    end
    return rows
  end,
}
