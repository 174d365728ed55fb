"""The compiled game loop."""

import numpy as np
from numpy.typing import NDArray

from arena.games import rules
from arena.games.rules import UNDECIDED, State
from arena.kernels import inline
from arena.kernels.bits import fraction, mix, variable, wrapping_add, wrapping_multiply
from arena.kernels.pointers import Pointer, Record, address, record_at
from arena.matches.schedule import Integers
from arena.players.compiled.thinking import ALL_BEST, FIRST_BEST, best_index, random_best_index, think
from arena.players.compiled.workspace import Lineup, Workspace, open_workspace

END = -1
"""Follows the last move of an opening or a recorded game."""
# A memo entry is a hash of player and position, with the move in place of the bits that chose its slot.
MAX_MEMO_ENTRIES = 1 << 16
_MOVE_BITS = MAX_MEMO_ENTRIES - 1
# Ends in 1, so that the players who meet a position one after another share a cache line.
_PLAYER_SALT = 0x2545_F491_4F6C_0001


@inline
def _choose(
    state: State, keys: Pointer, ply: int, seat: Record, work: Workspace, noise: float, seed: int
) -> int:
    moves, values = address(work.desk.moves), address(work.desk.values)
    count, index = rules.list_moves(state, moves), 0
    if count > 1:
        draw = mix(seed, ply) if noise else 0
        if noise and fraction(draw) < noise:
            index = int(fraction(mix(draw, -1)) * count)
        else:
            think(state, count, keys, ply, ALL_BEST if noise else FIRST_BEST, seat, work)
            index = random_best_index(values, count, draw) if noise else best_index(values, count)
    return int(moves[index])


def play_games(
    start: State,
    lineup: Lineup,
    schedule: tuple[Integers, Integers, Integers, Integers],
    openings: Integers,
    least_noise: float,
    memo_entries: Integers,
    key_buffer: Integers,
    outcomes: NDArray[np.int8],
    recorded: Integers,
) -> None:
    """In a round robin a player meets the same positions again and again, so a memo keeps its choices."""
    firsts, seconds, opening_numbers, seeds = schedule
    work, seats, keys = open_workspace(lineup), address(lineup.seats), address(key_buffer)
    memo, memo_mask = address(memo_entries), len(memo_entries) - 1
    for game in range(len(outcomes)):
        state, ply, mover, waiter = start, variable(0), firsts[game], seconds[game]
        opening = address(openings) + opening_numbers[game] * openings.shape[1]
        verdict = rules.judge(state, keys, ply)
        while verdict == UNDECIDED:
            move = opening[0]
            if move != END:
                opening += 1
            else:
                seat = record_at(seats + mover)
                noise = max(least_noise, seat.noise)
                # After quiet plies, a search also depends on which positions came before.
                repeatable = noise == 0 and (seat.depth == 1 or rules.quiet_plies(state) == 0)
                situation = wrapping_add(keys[ply], wrapping_multiply(mover + 1, _PLAYER_SALT))
                slot = memo + (situation & memo_mask)
                if repeatable and (slot[0] ^ situation) & ~_MOVE_BITS == 0:
                    move = slot[0] & _MOVE_BITS
                else:
                    move = _choose(state, keys, ply, seat, work, noise, seeds[game])
                    if repeatable and move <= _MOVE_BITS:
                        slot[0] = situation & ~_MOVE_BITS | move
            if recorded.shape[1]:
                recorded[game, ply] = move
            state, ply, mover, waiter = rules.play(state, move), ply + 1, waiter, mover
            verdict = rules.judge(state, keys, ply)
        outcomes[game] = -verdict if ply & 1 else verdict
