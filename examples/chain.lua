-- The shortest addition chains: the fewest products that give a power.   chain.lua N
-- Each number of a chain is the sum of two earlier ones. A choice is the next number.
local target = math.tointeger(tonumber(arg[1] or 15))
assert(target and target > 0, "give a whole number above 0")

return {
  start = function() return { 1 } end,
  choices = function(chain)
    local sums, seen = {}, {}
    for i = #chain, 1, -1 do
      for j = i, 1, -1 do
        local sum = chain[i] + chain[j]
        if sum <= chain[#chain] then break end
        if sum <= target and not seen[sum] then sums[#sums + 1], seen[sum] = sum, true end
      end
    end
    return sums
  end,
  apply = function(chain, sum)
    chain[#chain + 1] = sum
    return chain
  end,
  undo = function(chain) chain[#chain] = nil end,

  solved = function(chain) return chain[#chain] == target end,
  cost = function(chain) return #chain - 1 end,
  -- Nothing grows faster than doubling.
  bound = function(chain)
    local steps, reached = #chain - 1, chain[#chain]
    while reached < target do steps, reached = steps + 1, 2 * reached end
    return steps
  end,

  show = function(chain) return table.concat(chain, " ") end,
}
