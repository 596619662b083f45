-- A longest common subsequence of two words.   lcs.lua WORD WORD
-- The plain recursion takes exponential time. Naming its subproblems makes it dynamic programming.
local a, b = arg[1] or "ALGORITHM", arg[2] or "ALTRUISTIC"

local letters, seen = {}, {}
for _, code in utf8.codes(a) do
  local letter = utf8.char(code)
  if not seen[letter] then letters[#letters + 1], seen[letter] = letter, true end
end

return {
  goal = "max",
  -- The subsequence so far has used up the first i bytes of one word, and j of the other.
  start = function() return { i = 0, j = 0, length = 0 } end,
  choices = function() return letters end,
  apply = function(state, letter)
    local _, i = a:find(letter, state.i + 1, true)
    local _, j = b:find(letter, state.j + 1, true)
    if i and j then return { i = i, j = j, length = state.length + 1 } end
    return nil, "one word has no more of that letter"
  end,
  solved = function() return true end,
  cost = function(state) return state.length end,
  subproblem = function(state) return state.i * (#b + 1) + state.j end,

  show = function(state) return "|" .. a:sub(state.i + 1) .. "\n|" .. b:sub(state.j + 1) end,
}
