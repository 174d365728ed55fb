"""A cascade network in Fahlman and Lebiere's own notation."""

import numpy as np
from numpy.typing import NDArray

from arena.drawing.svg import RULE, WELL, WIDTH, node, shares, svg, text, weight_squares, weightiest
from arena.players import Cascade

MOST_INPUTS = 16
MOST_HIDDEN = 20
MOST_OUTPUTS = 10
LEFT = 70
TOP = 34


def draw_cascade(network: Cascade) -> str:
    weights = _weight_matrix(network)
    inputs = weightiest(np.abs(weights[: network.inputs]).sum(axis=1), MOST_INPUTS)
    hidden, outputs = min(network.hidden, MOST_HIDDEN), min(network.outputs, MOST_OUTPUTS)
    sources = [*inputs, *range(network.inputs, network.inputs + 1 + hidden)]
    targets = [*range(hidden), *range(network.hidden, network.hidden + outputs)]
    visible = shares(weights[np.ix_(sources, targets)])

    step = min((WIDTH - LEFT - 20) / len(targets), 60)
    pitch = float(np.clip(220 / len(sources), 13, 24))
    xs = (WIDTH - 26 - step * np.arange(len(targets)))[::-1].tolist()
    ys = (TOP + 14 + pitch * np.arange(len(sources)))[::-1].tolist()
    bias = len(inputs)
    starts = [LEFT] * (bias + 1) + xs[:hidden]
    tops = ys[bias + 1 :] + [TOP - 8] * outputs
    wires = [f"M{start:.1f} {y:.1f}H{xs[-1] + 10:.1f}" for start, y in zip(starts, ys, strict=True)]
    wires += (f"M{x:.1f} {ys[0] + 8:.1f}V{top:.1f}" for x, top in zip(xs, tops, strict=True))

    room = min(step, pitch) - 2
    parts = [f'<path d="{"".join(wires)}" stroke="{RULE}" stroke-width=".6"/>']
    parts.append(
        weight_squares(((xs[to], ys[at], float(share)) for (at, to), share in np.ndenumerate(visible)), room)
    )
    parts += (node(x, y, 5, WELL) for x, y in zip(starts, ys, strict=True))
    parts += (node(x, TOP - 8, min(7, step / 2), "currentColor") for x in xs[hidden:])
    labels = [f"input {square + 1}" for square in inputs] + ["bias"]
    parts += (text(LEFT - 10, y + 4, label, "end") for y, label in zip(ys, labels, strict=False))
    parts.append(text(WIDTH - 6, 12, _counted(outputs, network.outputs, "output"), "end"))
    summary = f"{_counted(bias, network.inputs, 'input')}, {_counted(hidden, network.hidden, 'hidden node')}"
    parts.append(text(WIDTH / 2, ys[0] + 28, summary))
    return svg(ys[0] + 34, f"Drawing of the network: {network.describe()}", parts)


def _weight_matrix(network: Cascade) -> NDArray[np.float32]:
    """From the inputs, the bias and the hidden nodes, to the hidden nodes and the outputs."""
    first_hidden = network.inputs + 1
    weights = np.zeros((first_hidden + network.hidden, network.hidden + network.outputs), np.float32)
    direct, *nodes = network.species
    weights[:first_hidden, network.hidden :] = direct.reshape(first_hidden, -1)
    for index, species in enumerate(nodes):
        weights[: first_hidden + index, index] = species[: -network.outputs]
        weights[first_hidden + index, network.hidden :] = species[-network.outputs :]
    return weights


def _counted(shown: int, total: int, noun: str) -> str:
    return f"{f'{shown} of ' if shown < total else ''}{total} {noun}{'s' * (total != 1)}"
