-- The Queens puzzle: one in each row, column and coloured region, and no two touching.
--   regions.lua ROW...      a letter for each square's region
-- `count --limit 2` prints 1 exactly when a level has one solution.
local level = #arg > 0 and arg
  or { "BCCCAAD", "BCCCCAD", "CCCCCDD", "CCCCCDD", "EEECCDD", "EEEFFDD", "EEEFGGD" }
local n, tints, regions = #level, {}, 0
for _, row in ipairs(level) do
  assert(#row == n, "give N rows of N letters")
  for letter in row:gmatch(".") do
    if not tints[letter] then tints[letter], regions = regions % 12 + 1, regions + 1 end
  end
end
assert(regions == n, "a level has as many regions as rows")

local function region(row, column) return level[row]:sub(column, column) end

return {
  start = function() return {} end,

  choices = function(queens)
    local columns = {}
    for column = 1, #queens < n and n or 0 do columns[column] = column end
    return columns
  end,

  apply = function(queens, column)
    local row = #queens + 1
    for r, c in ipairs(queens) do
      if c == column then return nil, "that column is taken" end
      if region(r, c) == region(row, column) then return nil, "that region is taken" end
      if r == row - 1 and math.abs(c - column) == 1 then return nil, "it touches a queen" end
    end
    return table.move(queens, 1, #queens, 1, { [row] = column })
  end,

  solved = function(queens) return #queens == n end,

  show = function(queens)
    local rows = {}
    for row = 1, n do
      rows[row] = {}
      for column = 1, n do
        local letter = region(row, column)
        local text = queens[row] == column and "♛" or letter:lower()
        rows[row][column] = { text, tint = tints[letter] }
      end
    end
    return rows
  end,
}
