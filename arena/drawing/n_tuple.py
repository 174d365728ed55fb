"""An n-tuple network as small boards, each with one tuple's squares."""

import numpy as np

from arena.drawing.svg import POSITIVE, WIDTH, Boards, svg, text
from arena.games import load_game
from arena.players import NTuple

MOST_TUPLES = 12


def draw_n_tuple(network: NTuple) -> str:
    game = load_game(network.game)
    spreads = np.array([table.std() for table in network.tables])
    shown = [network.tuples[index] for index in np.argsort(-spreads, kind="stable")[:MOST_TUPLES]]
    boards = Boards(game, len(shown))

    def chain(board: int, squares: tuple[int, ...], opacity: float) -> str:
        points = ["{:.1f} {:.1f}".format(*boards.centre(board, square)) for square in squares]
        return (
            f'<g stroke="{POSITIVE}" fill="none" stroke-linecap="round" opacity="{opacity}">'
            f'<path d="M{"L".join(points)}" stroke-width="{0.2 * boards.cell:.1f}"/>'
            f'<path d="M{"h0M".join(points)}h0" stroke-width="{0.7 * boards.cell:.1f}"/></g>'
        )

    parts = [boards.backgrounds()]
    for board, squares in enumerate(shown):
        images = {tuple(image[square] for square in squares) for image in game.symmetries}
        parts += (chain(board, image, 0.16) for image in sorted(images) if set(image) != set(squares))
        parts.append(chain(board, squares, 1))
    parts.append(text(WIDTH / 2, boards.height + 20, f"{len(shown)} of {network.describe()}"))
    return svg(boards.height + 26, f"Drawing of the network: {network.describe()}", parts)
