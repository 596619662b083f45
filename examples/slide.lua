-- The 8-puzzle or the 15-puzzle in the fewest moves.   slide.lua TILES
-- TILES are hexadecimal digits, row by row, with 0 for the gap. A choice is where the gap goes.
-- The tree has no end, but with a bound `solve` searches it only as deep as it must.
local tiles = arg[1] or "867254301"
local side = ({ [9] = 3, [16] = 4 })[#tiles] or error("give 9 or 16 tiles")
local STEPS = { U = -side, D = side, L = -1, R = 1 }
local BACK = { U = "D", D = "U", L = "R", R = "L" }

-- How far a tile is from its home, along rows and columns. Places count from 0.
local function distance(tile, place)
  return math.abs(place // side - (tile - 1) // side) + math.abs(place % side - (tile - 1) % side)
end

local function slide(state, from)
  local tile = state[from]
  state.distance = state.distance + distance(tile, state.gap) - distance(tile, from)
  state[state.gap], state[from], state.gap = tile, 0, from
end

-- Half of all arrangements cannot be solved, and a search of an endless tree could not prove it.
local function is_solvable(state)
  local swaps = (side - 1) * (side - 1 - state.gap // side)
  for i = 0, #tiles - 1 do
    for j = 0, i - 1 do
      if state[i] > 0 and state[j] > state[i] then swaps = swaps + 1 end
    end
  end
  return swaps % 2 == 0
end

return {
  start = function()
    local state = { distance = 0, moves = {} }
    for tile = 0, #tiles - 1 do
      local place = assert(tiles:lower():find(("%x"):format(tile)), "give each tile once") - 1
      state[place] = tile
      state.gap = state.gap or place
      state.distance = state.distance + (tile > 0 and distance(tile, place) or 0)
    end
    state.solvable = is_solvable(state)
    return state
  end,

  choices = function(state)
    local row, column, back = state.gap // side, state.gap % side, BACK[state.moves[#state.moves]]
    local ways = {}
    if state.distance == 0 then return ways end
    if row > 0 and back ~= "U" then ways[#ways + 1] = "U" end
    if row < side - 1 and back ~= "D" then ways[#ways + 1] = "D" end
    if column > 0 and back ~= "L" then ways[#ways + 1] = "L" end
    if column < side - 1 and back ~= "R" then ways[#ways + 1] = "R" end
    return ways
  end,
  apply = function(state, way)
    slide(state, state.gap + STEPS[way])
    state.moves[#state.moves + 1] = way
    return state
  end,
  undo = function(state, way)
    slide(state, state.gap - STEPS[way])
    state.moves[#state.moves] = nil
  end,

  solved = function(state) return state.distance == 0 end,
  cost = function(state) return #state.moves end,
  -- A move brings one tile one step nearer its home, at best.
  bound = function(state) return state.solvable and #state.moves + state.distance or math.huge end,

  show = function(state)
    local rows = {}
    for place = 0, #tiles - 1 do
      if place % side == 0 then rows[#rows + 1] = {} end
      table.insert(rows[#rows], state[place] > 0 and state[place] or ".")
    end
    return rows
  end,
}
