-- Hex, without the swap rule.   hex.lua [SIZE]
-- The players take turns to fill a cell. x starts, and wins by joining the top row to the bottom
-- one. o wins by joining the sides. Each row lies half a cell to the right of the row above.
-- A position such as "x../.o./..." is the rows from the top. The move "a1" fills the top left cell.
local SIZE = math.tointeger(tonumber(arg[1] or 3))
assert(SIZE and SIZE >= 1 and SIZE <= 26, "SIZE is from 1 to 26")

local EMPTY = ("."):rep(SIZE):rep(SIZE, "/")
local ROW = SIZE + 1 -- with its slash, which keeps a chain from wrapping round
local STEPS = { -ROW, 1 - ROW, -1, 1, ROW - 1, ROW }
local PIECES = { x = { "x", piece = "disc", player = 1 }, o = { "o", piece = "ring", player = 2 } }

local NAMES, CELLS = {}, {}
for row = 1, SIZE do
  for column = 1, SIZE do
    local cell, name = (row - 1) * ROW + column, string.char(96 + column) .. row
    NAMES[cell], CELLS[name] = name, cell
  end
end

local function count(position, mark) return select(2, position:gsub(mark, "")) end
local function x_moves(position) return count(position, "x") == count(position, "o") end

-- Whether a chain of this mark leads from the cell to the far edge.
local function reaches(position, mark, cell, seen)
  if seen[cell] or not NAMES[cell] or position:sub(cell, cell) ~= mark then return false end
  if mark == "x" and cell > (SIZE - 1) * ROW or mark == "o" and cell % ROW == SIZE then
    return true
  end
  seen[cell] = true
  for _, step in ipairs(STEPS) do
    if reaches(position, mark, cell + step, seen) then return true end
  end
  return false
end

return {
  players = { "x", "o" },
  start = function() return EMPTY end,
  turn = function(position) return x_moves(position) and 1 or 2 end,

  moves = function(position)
    local names = {}
    for cell in position:gmatch("()%.") do names[#names + 1] = NAMES[cell] end
    return names
  end,

  apply = function(position, name)
    local cell, mark = CELLS[name], x_moves(position) and "x" or "o"
    return position:sub(1, cell - 1) .. mark .. position:sub(cell + 1)
  end,

  -- Only the player who has just moved can have made a chain.
  result = function(position)
    local mark, seen = x_moves(position) and "o" or "x", {}
    for i = 0, SIZE - 1 do
      if reaches(position, mark, 1 + (mark == "x" and i or i * ROW), seen) then return "loss" end
    end
  end,

  -- Half a turn of the board reverses the text, and leaves each player the same edges.
  key = function(position)
    local turned = position:reverse()
    return turned < position and turned or position
  end,

  horizon = function(position) return count(position, "%.") end,

  parse = function(text)
    local lead = count(text, "x") - count(text, "o")
    if text:gsub("[xo]", ".") == EMPTY and (lead == 0 or lead == 1) then return text end
    return nil, ("write %d rows as in x../.o./..., with as many x as o, or one more"):format(SIZE)
  end,

  show = function(position)
    local rows = {}
    for marks in position:gmatch("[^/]+") do
      local row = {}
      for i = 1, 3 * SIZE - 2 do row[i] = { "", mark = "outside" } end
      for i = 1, SIZE do row[#rows + 2 * i - 1] = PIECES[marks:sub(i, i)] or "." end
      rows[#rows + 1] = row
    end
    return rows
  end,
}
