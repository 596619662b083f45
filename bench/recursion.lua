-- Counts a script's solutions by direct recursion.   lua5.4 recursion.lua SCRIPT [ARG...]
table.move(arg, 1, #arg + 1, 0)
local rules = dofile(arg[0])
local choices, apply, undo, solved = rules.choices, rules.apply, rules.undo, rules.solved

local function count(state)
  local solutions = solved(state) and 1 or 0
  local list = choices(state)
  for i = 1, #list do
    local after = apply(state, list[i])
    if after then
      solutions = solutions + count(after)
      if undo then undo(after, list[i]) end
    end
  end
  return solutions
end

print(count(rules.start()))
