"""The parts of small scripts. The fixture `script` puts them together."""

PROBLEM = {
    "start": "function() return 0 end",
    "choices": "function(n) return n < 3 and {1, 2} or {} end",
    "apply": "function(n, c) return n + c end",
    "solved": "function(n) return n == 3 end",
}
GAME = {
    "start": "function() return 5 end",
    "moves": "function(n) return n > 1 and {1, 2} or n > 0 and {1} or {} end",
    "apply": "function(n, m) return n - m end",
}
# The numbers from 2^15 up to 2^16, a bit at a time. Probes miss the leaf RARE.
BITS = {
    "start": "function() return 1 end",
    "choices": "function(n) return n < 1 << 15 and {0, 1} or {} end",
    "apply": "function(n, bit) return 2 * n + bit end",
}
RARE = 54321
# The subsets of `weights` that weigh `target`.
SUBSETS = {
    "start": "function() return {0, 0} end",
    "choices": "function(s) return s[1] < #weights and {0, 1} or {} end",
    "apply": "function(s, c) return {s[1] + 1, s[2] + c * weights[s[1] + 1]} end",
    "solved": "function(s) return s[1] == #weights and s[2] == target end",
}


def returning(value):
    return f"function() return {value} end"


def at_the_rare_leaf(condition):
    """A `solved` for BITS."""
    return f"function(n) return n == {RARE} and ({condition}) end"


def subsets(weights, target):
    ways = [1] + [0] * target
    for weight in weights:
        for total in range(target, weight - 1, -1):
            ways[total] += ways[total - weight]
    return ways[target]
