-- Mū tōrere, a Māori game. A piece moves to the empty point if that is next to it, but may enter
-- the centre only from beside an opposing piece. Play can go round for ever, which is a draw.
-- A position is the eight points of the ring, the centre, and who is to move. A move is the point
-- that a piece leaves; the centre is 9.
local CENTRE = 9
local PIECES = { x = { "x", piece = "disc", player = 1 }, o = { "o", piece = "ring", player = 2 } }

local function at(position, point) return position:sub(point, point) end
local function beside(point) return point % 8 + 1, (point - 2) % 8 + 1 end
local function other(player) return player == "x" and "o" or "x" end

local function may_move(position, point)
  local left, right = beside(point)
  local empty, opponent = position:find("%."), other(at(position, 10))
  if empty == CENTRE then
    return at(position, left) == opponent or at(position, right) == opponent
  end
  return point == CENTRE or empty == left or empty == right
end

return {
  players = { "x", "o" },
  start = function() return "xxxxoooo.x" end,
  turn = function(position) return at(position, 10) == "x" and 1 or 2 end,

  moves = function(position)
    local points = {}
    for point = 1, CENTRE do
      local own = at(position, point) == at(position, 10)
      if own and may_move(position, point) then points[#points + 1] = point end
    end
    return points
  end,

  apply = function(position, point)
    local player = at(position, 10)
    local filled = position:gsub("%.", player)
    return filled:sub(1, point - 1) .. "." .. filled:sub(point + 1, 9) .. other(player)
  end,

  show = function(position)
    local rows = { { 1, 2, 3 }, { 8, 9, 4 }, { 7, 6, 5 } }
    for _, row in ipairs(rows) do
      for i, point in ipairs(row) do row[i] = PIECES[at(position, point)] or "" end
    end
    return rows
  end,
}
