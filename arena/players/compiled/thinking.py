"""Choosing a move: iterative deepening at the root, and then a try at solving the game."""

import math

import numpy as np

from arena.games import rules
from arena.games.rules import State
from arena.kernels import inline, macro, routine
from arena.kernels.bits import mix, shift_right, variable
from arena.kernels.pointers import Pointer, Record, address
from arena.players.compiled.evaluation import evaluate_moves
from arena.players.compiled.search import MAX_EVALUATION, WON, extend_line, leaf_value, negamax, take_best
from arena.players.compiled.workspace import HISTORY_SLOTS, Workspace, table_entries
from arena.players.player import MAX_DEPTH, MAX_NODES_PER_MOVE

# Which values a caller needs: the first best move's, those of all that tie with it, or every move's.
FIRST_BEST, ALL_BEST, EVERY_MOVE = range(3)
SHARE_BEFORE_SOLVING = 0.3
"""With the end in reach, deepening gets this much of the nodes or time, and solving the rest."""
UNKNOWN = -1e30
_UNLIMITED = 1 << 62


@inline
def best_index(values: Pointer, count: int) -> int:
    best, highest = 0, values[0]
    for index in range(1, count):
        best, highest = index if values[index] > highest else best, max(highest, values[index])
    return best


@inline
def random_best_index(values: Pointer, count: int, draw: int) -> int:
    best, ties = best_index(values, count), 1
    for index in range(best + 1, count):
        if values[index] == values[best]:
            ties += 1
            best = index if shift_right(mix(draw, index), 1) % ties == 0 else best
    return best


@macro
def _search_root(state: State, count: int, depth: int, wanted: int, seat: Record, work: Workspace) -> None:
    """Search the moves in the order of their values so far, and update those that it can."""
    desk = work.desk
    moves, order = address(desk.moves), address(desk.priorities)
    values, trial = address(desk.values), address(desk.trial_values)
    for index in range(count):
        order[index], trial[index] = values[index], UNKNOWN
    desk.iteration += 1
    desk.met_horizon = False
    # Solving asks only who wins, which a narrow window answers far sooner than how quickly.
    ceiling = 1.0 if desk.solving else math.inf
    best, best_at = -math.inf, -1
    for _ in range(count):
        index, alpha = take_best(order, count), -ceiling
        if wanted != EVERY_MOVE:
            needs_tie = not desk.solving and (wanted == ALL_BEST or index < best_at)
            alpha = max(alpha, np.nextafter(best, -math.inf) if needs_tie else best)
        if alpha >= ceiling:
            break
        after, ply = rules.play(state, moves[index]), variable(1)
        value = -leaf_value(after, depth - 1, ply, seat, work)
        if math.isnan(value):
            value = -negamax(after, depth - 1, ply, -ceiling, -alpha, seat, work)
        if desk.stopped:
            break
        trial[index] = value if value > alpha or value < best or best < alpha else UNKNOWN
        if value > best or (trial[index] == best and index < best_at):
            best, best_at = value, index
            extend_line(desk, 0, moves[index])
        if desk.solving and value < 0:
            values[index] = value

    # A search cut short still counts if it has a move that is not lost, as it tried the favourite first.
    if not desk.stopped or (wanted != EVERY_MOVE and best > -MAX_EVALUATION):
        for index in range(count):
            values[index] = trial[index]
        desk.depth, desk.variation_length = depth, desk.line_lengths[0]
        for index in range(desk.variation_length):
            desk.variation[index] = desk.lines[index]


@routine
def search(
    state: State, count: int, keys: Pointer, ply: int, wanted: int, seat: Record, work: Workspace
) -> None:
    desk, values = work.desk, address(work.desk.values)
    desk.searches += 1
    desk.iteration = desk.nodes = desk.stopped = desk.solving = desk.repeat_count = 0
    desk.table_mask = table_entries(seat) - 1
    for slot in range(2 * HISTORY_SLOTS):
        desk.history[slot] = 0
    since = ply - rules.quiet_plies(state)
    for earlier in range(since + 2, ply + 1):
        if rules.times_seen(keys, earlier, since) == 2:
            desk.repeats[desk.repeat_count] = keys[earlier]
            desk.repeat_count += 1
    for index in range(count):
        values[index] = 0

    nodes = seat.nodes if seat.nodes else MAX_NODES_PER_MOVE
    will_solve = seat.depth == MAX_DEPTH and rules.end_in_reach(state)
    # The first iteration always finishes, so that there is a move.
    desk.node_limit, desk.patience = _UNLIMITED, _UNLIMITED
    # Towards a fixed depth, only iterations that end on the same side's move order the next one well.
    step = 1 if seat.depth == MAX_DEPTH else 2
    depth = step - seat.depth % step
    while True:
        _search_root(state, count, depth, wanted, seat, work)
        decided = wanted != EVERY_MOVE and abs(values[best_index(values, count)]) >= WON - depth
        if desk.solving or decided or not (desk.stopped or (desk.met_horizon and depth < seat.depth)):
            return
        if not desk.stopped:
            desk.node_limit = int(nodes * SHARE_BEFORE_SOLVING) if will_solve else nodes
            desk.patience, depth = 0 if will_solve else 1, depth + step
        elif will_solve:
            desk.solving, desk.stopped, desk.node_limit, desk.patience, depth = (
                True,
                False,
                nodes,
                1,
                seat.depth,
            )
        else:
            return


@macro
def think(
    state: State, count: int, keys: Pointer, ply: int, wanted: int, seat: Record, work: Workspace
) -> None:
    """Value the `count` moves on the desk. Of values that are not `wanted`, only their being lower holds."""
    if seat.depth == 1:
        evaluate_moves(
            state, address(work.desk.moves), count, seat, work, variable(False), address(work.desk.values)
        )
    else:
        search(state, count, keys, ply, variable(wanted), seat, work)
