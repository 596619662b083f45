-- Splits a text without spaces into words.   segment.lua TEXT [WORD_LIST]
-- A state can be a plain number: here, how many letters have been used.
local text = (arg[1] or "BOTHEARTHANDSATURNSPIN"):upper()
local file = assert(io.open(arg[2] or arg[0]:match("^(.-)[^/]*$") .. "words.txt"))
local words, longest = {}, 0
for word in file:read("a"):gsub("^\u{FEFF}", ""):upper():gmatch("%S+") do
  words[word], longest = true, math.max(longest, #word)
end
file:close()

return {
  start = function() return 0 end,

  choices = function(used)
    local found = {}
    for length = 1, math.min(longest, #text - used) do
      local word = text:sub(used + 1, used + length)
      if words[word] then found[#found + 1] = word end
    end
    return found
  end,

  apply = function(used, word) return used + #word end,
  solved = function(used) return used == #text end,
  key = function(used) return used end,
  show = function(used) return text:sub(1, used) .. "|" .. text:sub(used + 1) end,
}
