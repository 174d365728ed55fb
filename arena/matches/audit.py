"""The exhaustive audit: every line that an opponent could choose against a network."""

from collections.abc import Sequence

import numpy as np

from arena.games import rules
from arena.games.game import Opening
from arena.games.rules import LOSS, MAX_MOVES, UNDECIDED, WIN, State
from arena.kernels import routine
from arena.kernels.bits import fingerprint, mix, variable
from arena.kernels.pointers import Pointer, Record, address, record_at
from arena.matches.game_loop import END
from arena.matches.openings import opening_codes
from arena.matches.playing import game_of
from arena.matches.schedule import Integers
from arena.players.compiled.evaluation import evaluate_moves, smallest_image
from arena.players.compiled.lineup import line_up
from arena.players.compiled.thinking import best_index
from arena.players.compiled.workspace import Lineup, Workspace, open_workspace
from arena.players.player import Player
from ratings.errors import InputError

LONGEST_AUDITED_GAME = 12
_MEMO_ENTRIES = 1 << 13


def losing_lines(players: Sequence[Player], openings: Sequence[Opening] = ((),)) -> Integers:
    """For each network at depth 1, the lines that it loses, from every opening and with either colour.

    Where its best moves tie, the worst of them counts, so zero means that it cannot be beaten.
    """
    game, totals = game_of(players), np.zeros(len(players), np.int64)
    if game.longest > LONGEST_AUDITED_GAME:
        raise InputError(f"{game.title} has too many lines to audit them all.")
    memo = np.zeros(2 * _MEMO_ENTRIES, np.int64)
    game.run(_audit, game.start, line_up(game, players), opening_codes(game, openings), memo, totals)
    return totals


@routine
def _losses(
    state: State, own_turn: bool, ply: int, salt: int, seat: Record, work: Workspace, memo: Pointer
) -> int:
    verdict = rules.result(state)
    if verdict != UNDECIDED:
        return int(verdict == (LOSS if own_turn else WIN))
    own, other, _ = rules.board(state)
    if seat.symmetric:
        own, other = smallest_image(work, own, other)
    situation = mix(fingerprint(own, other), 2 * salt + own_turn)
    entry = memo + 2 * (situation & _MEMO_ENTRIES - 1)
    if entry[0] == situation:
        return int(entry[1])
    moves, values = (
        address(work.desk.moves) + ply * MAX_MOVES,
        address(work.desk.priorities) + ply * MAX_MOVES,
    )
    count, losses = rules.list_moves(state, moves), 0
    if own_turn:
        evaluate_moves(state, moves, count, seat, work, variable(False), values)
    best = values[best_index(values, count)]
    for index in range(count):
        if not own_turn or values[index] == best:
            lines = _losses(rules.play(state, moves[index]), not own_turn, ply + 1, salt, seat, work, memo)
            losses = max(losses, lines) if own_turn else losses + lines
    entry[0], entry[1] = situation, losses
    return losses


def _audit(start: State, lineup: Lineup, openings: Integers, memo: Integers, totals: Integers) -> None:
    work = open_workspace(lineup)
    for player in range(len(totals)):
        seat = record_at(address(lineup.seats) + player)
        for opening in range(len(openings)):
            state, ply = start, variable(0)
            while openings[opening, ply] != END:
                state, ply = rules.play(state, openings[opening, ply]), ply + 1
            for colour in range(2):
                totals[player] += _losses(state, colour == 0, ply, player, seat, work, address(memo))
