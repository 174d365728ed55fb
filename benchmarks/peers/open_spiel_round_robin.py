"""A checkers round robin on OpenSpiel with numpy networks: alpha-beta to a fixed depth.

It searches less than we do, as it evaluates positions where a capture is pending.
"""

import math
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.observation import make_observation
from scipy.special import expit

from arena.games.checkers import SQUARE_CELLS
from arena.players import Layered, Player

Evaluate = Callable[[Any, int], float]


def prepare(networks: Sequence[Layered], depth: int) -> Callable[[], list[int]]:
    """The result plays the round robin, and gives first wins, draws and second wins."""
    game = pyspiel.load_game("checkers")
    observation = make_observation(game)
    # The planes hold the first player's men and kings, then the second's; the board is ours turned round.
    cells, king = [63 - cell for cell in SQUARE_CELLS], Player.king_value
    to_inputs = np.zeros((2, 5, 64, 32), np.float32)
    for plane, value in enumerate((1, king, -1, -king)):
        to_inputs[0, plane, cells, range(32)], to_inputs[1, plane, cells[::-1], range(32)] = value, -value

    def evaluator(network: Layered) -> Evaluate:
        (first, first_biases), *hidden, (last, last_bias) = network.layers
        by_side = [[(planes.reshape(320, 32) @ first, first_biases), *hidden] for planes in to_inputs]

        def evaluate(state: Any, side: int) -> float:
            observation.set_from(state, side)
            signals = observation.tensor
            for weights, biases in by_side[side]:
                signals = expit(signals @ weights + biases)
            return float(signals @ last[:, 0] + last_bias[0])

        return evaluate

    def round_robin() -> list[int]:
        outcomes = []
        for pair in permutations(map(evaluator, networks), 2):
            state = game.new_initial_state()
            while not state.is_terminal():
                _, action = _search(state, pair[state.current_player()], depth, -math.inf, math.inf)
                state.apply_action(action)
            outcomes.append(state.returns()[0])
        return [outcomes.count(outcome) for outcome in (1, 0, -1)]

    return round_robin


def _search(state: Any, evaluate: Evaluate, depth: int, alpha: float, beta: float) -> tuple[float, int]:
    side, best = state.current_player(), (-math.inf, -1)
    for action in state.legal_actions():
        after = state.child(action)
        if after.is_terminal():
            value = 1e6 * after.returns()[side]
        elif after.current_player() == side:
            value = _search(after, evaluate, depth, alpha, beta)[0]
        elif depth == 1:
            value = evaluate(after, side)
        else:
            value = -_search(after, evaluate, depth - 1, -beta, -alpha)[0]
        if value > best[0]:
            best, alpha = (value, action), max(alpha, value)
        if alpha >= beta:
            break
    return best
