-- The game of program.c as a script for version 1.0. A position is twice the heap, plus the turn.
return {
  start = function() return 20 end,
  moves = function(position) return position >= 4 and { 1, 2 } or { 1 } end,
  apply = function(position, move) return (position - 2 * move) ~ 1 end,
  result = function(position) return position < 2 and "loss" or nil end,
  turn = function(position) return position % 2 + 1 end,
  format = function(position) return position // 2 .. (position % 2 == 0 and "a" or "b") end,
  parse = function(text)
    return 2 * math.tointeger(text:sub(1, -2)) + (text:find("b") and 1 or 0)
  end,
  show = function(position) return { { position // 2 } } end,
}
