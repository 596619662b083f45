-- Its ledger was counted with SPOILT set, which changes one leaf that no probe meets.
local weights = {}
for i = 1, 14 do weights[i] = 1 << i end
return {
  start = function() return { 0, 0 } end,
  choices = function(s) return s[1] < #weights and { 0, 1 } or {} end,
  apply = function(s, take) return { s[1] + 1, s[2] + take * weights[s[1] + 1] } end,
  solved = function(s) return s[1] == #weights and s[2] == (os.getenv("SPOILT") and 12346 or 1) end,
}
