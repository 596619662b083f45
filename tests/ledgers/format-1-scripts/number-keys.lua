-- The subsets of 1 to 11 that add up to 33, with the numbers in the order of a table's hash.
local set, weights = {}, {}
for i = 1, 11 do set[1000 - 37 * i] = i end
for _, weight in pairs(set) do weights[#weights + 1] = weight end
return {
  start = function() return { 0, 0 } end,
  choices = function(s) return s[1] < #weights and { 0, 1 } or {} end,
  apply = function(s, take) return { s[1] + 1, s[2] + take * weights[s[1] + 1] } end,
  solved = function(s) return s[1] == #weights and s[2] == 33 end,
}
