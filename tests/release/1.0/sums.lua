-- The problem of rules.c as a script for version 1.0, with every optional function.
local target = math.tointeger(arg[1])
return {
  start = function() return { left = target, terms = 0 } end,
  choices = function(state) return state.left > 0 and { 1, 2 } or {} end,
  apply = function(state, term)
    if term > state.left then return nil, "it is too much" end
    state.left, state.terms = state.left - term, state.terms + 1
    return state
  end,
  undo = function(state, term) state.left, state.terms = state.left + term, state.terms - 1 end,
  solved = function(state) return state.left == 0 end,
  cost = function(state) return state.terms end,
  bound = function(state) return state.terms + state.left // 2 end,
  key = function(state) return state.left end,
  show = function(state) return state.terms .. " terms" end,
}
