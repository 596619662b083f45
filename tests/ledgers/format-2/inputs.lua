-- The multiples of DIVISOR that have 13 bits. One leaf reads a file and a command.
local divisor = tonumber(os.getenv("DIVISOR") or 7)
local function agrees()
  return io.open("late.txt"):read("n") == io.popen("echo 1"):read("n")
end
return {
  start = function() return 1 end,
  choices = function(n) return n < 1 << 12 and { 0, 1 } or {} end,
  apply = function(n, bit) return 2 * n + bit end,
  solved = function(n) return n >= 1 << 12 and n % divisor == 0 and (n ~= 7007 or agrees()) end,
}
