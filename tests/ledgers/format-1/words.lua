-- Sums of one, two and three that make N: the tribonacci numbers.   words.lua N
local TERMS = { one = 1, two = 2, three = 3 }

return {
  start = function() return tonumber(arg[1]) end,
  choices = function()
    local words = {}
    for word in pairs(TERMS) do words[#words + 1] = word end
    return words
  end,
  apply = function(left, word) return left >= TERMS[word] and left - TERMS[word] or nil end,
  solved = function(left) return left == 0 end,
}
