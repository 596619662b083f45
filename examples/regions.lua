-- The Queens puzzle: one in each row, column and coloured region, and no two touching.
--   regions.lua ROW...      a letter for each square's region
-- `count --limit 2` prints 1 exactly when a level has one solution. Each step fills the row, column
-- or region that has the fewest squares left, so a dead end shows at once. A choice is a square.
local level = #arg > 0 and arg
  or { "BCCCAAD", "BCCCCAD", "CCCCCDD", "CCCCCDD", "EEECCDD", "EEEFFDD", "EEEFGGD" }
local n, regions, region_count, squares, named = #level, {}, 0, {}, {}
for row, letters in ipairs(level) do
  assert(#letters == n, "give N rows of N letters")
  for column = 1, n do
    local letter, name = letters:sub(column, column), ("r%dc%d"):format(row, column)
    if not regions[letter] then
      region_count = region_count + 1
      regions[letter] = region_count
    end
    -- A square's items are its row, its column and its region, each with a number of its own.
    named[name] = { row, n + column, 2 * n + regions[letter], name = name, letter = letter }
    squares[#squares + 1] = named[name]
  end
end
assert(region_count == n, "a level has as many regions as rows")

local function clash(a, b)
  return a[1] == b[1] or a[2] == b[2] or a[3] == b[3]
    or math.abs(a[1] - b[1]) == 1 and math.abs(a[2] - b[2]) == 1
end

return {
  start = function() return { queens = {}, open = squares } end,

  choices = function(state)
    local left, fewest = {}, nil
    for item = 1, 3 * n do left[item] = {} end
    for _, square in ipairs(state.open) do
      for _, item in ipairs(square) do table.insert(left[item], square.name) end
    end
    for _, queen in ipairs(state.queens) do
      for _, item in ipairs(queen) do left[item] = nil end
    end
    for item = 1, 3 * n do
      if left[item] and (not fewest or #left[item] < #fewest) then fewest = left[item] end
    end
    return fewest or {}
  end,

  apply = function(state, name)
    local open = {}
    for _, square in ipairs(state.open) do
      if not clash(square, named[name]) then open[#open + 1] = square end
    end
    return { queens = { named[name], table.unpack(state.queens) }, open = open }
  end,

  solved = function(state) return #state.queens == n end,

  show = function(state)
    local rows = {}
    for _, square in ipairs(squares) do
      local row, tint = square[1], (regions[square.letter] - 1) % 12 + 1
      rows[row] = rows[row] or {}
      table.insert(rows[row], { square.letter:lower(), tint = tint })
    end
    for _, queen in ipairs(state.queens) do rows[queen[1]][queen[2] - n][1] = "♛" end
    return rows
  end,
}
