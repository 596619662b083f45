"""Reads Pascal Pons's scored Connect Four positions."""


def expected_line(line: str) -> str:
    """`MOVES SCORE` as `MOVES VALUE PLIES`. The winner ends with 22 - |SCORE| stones."""
    moves, text = line.split()
    score, played = int(text), len(moves)
    if score > 0:
        return f"{moves} win {2 * (22 - score - played // 2) - 1}"
    if score < 0:
        return f"{moves} loss {2 * (22 + score - (played + 1) // 2)}"
    return f"{moves} draw -"
