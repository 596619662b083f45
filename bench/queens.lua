-- Queens by bit masks, with a new table for each state.   queens.lua N
local all = (1 << tonumber(arg[1])) - 1

return {
  start = function() return { 0, 0, 0 } end,
  choices = function(state)
    local list, open = {}, all & ~(state[1] | state[2] | state[3])
    while open ~= 0 do
      list[#list + 1] = open & -open
      open = open & (open - 1)
    end
    return list
  end,
  apply = function(state, queen)
    return { state[1] | queen, (state[2] | queen) << 1, (state[3] | queen) >> 1 }
  end,
  solved = function(state) return state[1] == all end,
}
