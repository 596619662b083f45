-- Sums of 1 and 9 that make N. Nearly all the work lies under the first choice, at every depth, so
-- no cut of the tree gives even pieces.   lopsided.lua N
local TERMS = { 1, 9 }

return {
  start = function() return tonumber(arg[1]) end,
  choices = function() return TERMS end,
  apply = function(left, term) return left >= term and left - term or nil end,
  solved = function(left) return left == 0 end,
}
