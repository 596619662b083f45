-- Release 1.0.0 cut one instance into units, and counted those in another.
local weights = {}
local function start()
  for i = 1, 12 do weights[i] = math.random(20) end
  return { 0, 0 }
end
return {
  start = start,
  choices = function(s) return s[1] < #weights and { 0, 1 } or {} end,
  apply = function(s, take) return { s[1] + 1, s[2] + take * weights[s[1] + 1] } end,
  solved = function(s) return s[1] == #weights and s[2] == 50 end,
}
