"""Pictures of networks, as SVG that needs no script and no stylesheet."""

from arena.drawing.cascade import draw_cascade
from arena.drawing.layered import draw_features, draw_layered
from arena.drawing.n_tuple import draw_n_tuple
from arena.players import Blondie, Cascade, Layered, Network, NTuple

__all__ = ["caption", "draw_features", "draw_network"]

LAYERS = (
    "Signals run from left to right. Solid green is a positive weight and dashed orange a negative one; "
    "heavier lines are larger. A big network shows its weightiest nodes and lines."
)


def draw_network(network: Network) -> str:
    """An `<svg>` element, or "" for a hand-written evaluation."""
    match network:
        case Layered():
            return draw_layered(network, network.describe())
        case Blondie():
            return draw_layered(network.layered, network.describe(), bypass="piece difference")
        case Cascade():
            return draw_cascade(network)
        case NTuple():
            return draw_n_tuple(network)
    return ""


def caption(network: Network) -> str:
    """How to read `draw_network`'s picture."""
    match network:
        case Layered():
            return LAYERS
        case Blondie():
            return f"{LAYERS} A king counts as {network.king_value:.2f} men."
        case Cascade():
            return (
                "Each upright line adds up the level lines that it crosses, so a node sees the inputs and "
                "all earlier nodes. A filled square is a positive weight, and a hollow one negative."
            )
        case NTuple():
            return (
                "Each group of squares shares a table with its mirror images, holding a value for every "
                "way to fill it. A board is worth their sum. The groups that matter most come first."
            )
    return ""
