import json
from io import BytesIO

import numpy as np
import pytest

from arena.games import load_game
from arena.players import Blondie, Cascade, Layered, NTuple
from evolution.engine import checkpoint
from ratings.errors import InputError
from tests.support.games import randomised

SHAPES = [
    Layered.zeros((9, 4, 3, 1), "relu"),
    Cascade.zeros(9, 3, 2),
    NTuple.zeros("othello", load_game("othello").tuple_layouts["pairs"]),
    Blondie.zeros(sub_boards=False),
]


def written(version, state):
    buffer = BytesIO()
    np.savez(buffer, manifest=np.frombuffer(json.dumps({"format": version, "state": state}).encode(), "u1"))
    return buffer.getvalue()


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.kind)
def test_every_kind_of_network_comes_back_from_either_format(shape):
    network = randomised(shape, 0)
    first = written(1, {"best": {"$network": network.to_data(), "game": getattr(network, "game", None)}})
    for content in (first, checkpoint.pack({"best": network})):
        restored = checkpoint.unpack(content)["best"]
        assert restored == network and restored.design.record == network.design.record


def test_weights_too_large_for_a_player_file_come_back():
    network = SHAPES[0].with_parameters(np.full(SHAPES[0].parameter_count, 1e9))
    assert checkpoint.unpack(checkpoint.pack({"best": network}))["best"] == network


def test_a_later_format_is_named():
    with pytest.raises(InputError, match="has format 3"):
        checkpoint.unpack(written(3, {}))
