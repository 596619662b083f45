-- The ways up a staircase, one or two stairs at a step. The cost is the number of steps.
return {
  goal = "max",
  start = function() return { left = tonumber(arg[1]), steps = 0 } end,
  choices = function() return { 1, 2 } end,
  apply = function(s, stairs)
    if stairs <= s.left then return { left = s.left - stairs, steps = s.steps + 1 } end
  end,
  solved = function(s) return s.left == 0 end,
  cost = function(s) return s.steps end,
  subproblem = function(s) return s.left end,
}
