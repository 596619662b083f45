-- Kalah, played for the most seeds.   kalah.lua [PITS [SEEDS]]
-- A move sows the seeds of one pit round the board, skipping the opponent's store. A last seed in
-- one's own store earns another move. One in an empty pit of one's own is captured along with the
-- seeds opposite, if there are any. Once either row is empty, each player keeps their own row.
-- A position such as "3,3,0/3,3,0/1" is South's pits and store, North's, and who is to move.
local function argument(index, default)
  local number = math.tointeger(tonumber(arg[index] or default))
  return assert(number and number > 0 and number, "PITS and SEEDS are positive integers")
end

local PITS, SEEDS = argument(1, 4), argument(2, 3)
local STORE, HOLES = PITS + 1, 2 * PITS + 2
local SIDE = ("%d+,"):rep(PITS) .. "%d+/"

-- The holes in the order of sowing, from the first pit of the player to move, and that player.
local function read(position)
  local player, holes = tonumber(position:sub(-1)), {}
  local hole = player == 1 and 0 or STORE
  for seeds in position:gmatch("(%d+)[,/]") do
    hole = hole % HOLES + 1
    holes[hole] = tonumber(seeds)
  end
  return holes, player
end

local function write(holes, player, next_player)
  local south = table.concat(holes, ",", 1, STORE)
  local north = table.concat(holes, ",", STORE + 1, HOLES)
  if player == 2 then south, north = north, south end
  return south .. "/" .. north .. "/" .. next_player
end

return {
  players = { "South", "North" },
  start = function() return ((SEEDS .. ","):rep(PITS) .. "0/"):rep(2) .. 1 end,
  turn = function(position) return tonumber(position:sub(-1)) end,

  moves = function(position)
    local holes, pits = read(position), {}
    for pit = PITS, 1, -1 do
      if holes[pit] > 0 then pits[#pits + 1] = pit end
    end
    return pits
  end,

  apply = function(position, pit)
    local holes, player = read(position)
    local seeds, last = holes[pit], pit
    holes[pit] = 0
    for _ = 1, seeds do
      last = last % (HOLES - 1) + 1
      holes[last] = holes[last] + 1
    end
    local opposite = HOLES - last
    if last < STORE and holes[last] == 1 and holes[opposite] > 0 then
      holes[STORE] = holes[STORE] + 1 + holes[opposite]
      holes[last], holes[opposite] = 0, 0
    end
    return write(holes, player, last == STORE and player or 3 - player)
  end,

  -- The lead of the player to move once the game is over, and nil before.
  score = function(position)
    local holes, own, other = read(position), 0, 0
    for pit = 1, PITS do
      own, other = own + holes[pit], other + holes[STORE + pit]
    end
    if own == 0 or other == 0 then return own + holes[STORE] - other - holes[HOLES] end
  end,

  parse = function(text)
    if not text:match("^" .. SIDE:rep(2) .. "[12]$") then
      return nil, ("write %d pits and a store for each side, and then 1 or 2"):format(PITS)
    end
    local holes, player = read(text)
    return write(holes, player, player)
  end,
}
