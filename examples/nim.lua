-- Nim: take any number from one heap. Whoever cannot move loses.   nim.lua HEAP...
-- A game needs three functions. A position is text such as "3,4,5", and the move "2-1" takes one
-- from the second heap.
local function heaps_of(position)
  local heaps = {}
  for size in position:gmatch("%d+") do heaps[#heaps + 1] = tonumber(size) end
  return heaps
end

local function parse(text)
  if not (text .. ","):gsub("%d+,", ""):match("^$") then return nil, "write heaps as in 3,4,5" end
  return table.concat(heaps_of(text), ",")
end

return {
  start = function() return assert(parse(#arg > 0 and table.concat(arg, ",") or "3,4,5")) end,

  moves = function(position)
    local moves = {}
    for heap, size in ipairs(heaps_of(position)) do
      for taken = 1, size do moves[#moves + 1] = heap .. "-" .. taken end
    end
    return moves
  end,

  apply = function(position, move)
    local heaps, heap, taken = heaps_of(position), table.unpack(heaps_of(move))
    heaps[heap] = heaps[heap] - taken
    return table.concat(heaps, ",")
  end,

  parse = parse,
}
