import copy
import json

import pytest

from arena.games import load_game
from arena.players import (
    MAX_DEPTH,
    Blondie,
    Cascade,
    Heuristic,
    Layered,
    NTuple,
    Player,
    choose_move,
    load_player,
    save_player,
)
from ratings.errors import InputError
from tests.support.games import randomised

LEAST = {
    "format": 1,
    "game": "tic-tac-toe",
    "network": {
        "kind": "layered",
        "activation": "sigmoid",
        "layers": [{"weights": [[3], [2], [3], [2], [4], [2], [3], [2], [3]], "biases": [0]}],
    },
}


def test_the_least_file_plays_the_centre_and_then_the_first_corner():
    player, game = Player.from_data(LEAST), load_game("tic-tac-toe")
    assert [choose_move(player, game.position(moves)) for moves in ([], ["b2"])] == ["b2", "a1"]


@pytest.mark.parametrize(
    "network",
    [
        Layered.zeros((32, 5, 3, 1), "relu"),
        Cascade.zeros(32, 3, 1),
        NTuple.zeros("checkers", [(0, 4), (7,)]),
        Blondie.zeros(),
        Heuristic(),
    ],
    ids=lambda network: network.kind,
)
def test_a_saved_player_loads_bit_for_bit(network, tmp_path):
    player = Player(
        "checkers", randomised(network, 0), depth=3, noise=0.1, name="Zoë", provenance={"seed": 4}
    )
    save_player(player, tmp_path / "player")
    loaded = load_player(tmp_path / "player")
    assert loaded == player
    assert loaded.network.parameters.tobytes() == player.network.parameters.tobytes()


def test_nodes_alone_lift_the_depth():
    assert Player.from_data(LEAST | {"nodes": 500}).depth == MAX_DEPTH
    shallow = Player.from_data(LEAST | {"nodes": 500, "depth": 1})
    assert Player.from_data(shallow.to_data()) == shallow


def first_layer(**changes):
    data = copy.deepcopy(LEAST)
    data["network"]["layers"][0].update(changes)
    return data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "not a player file"),
        (LEAST | {"format": 2}, "Unknown format 2"),
        (LEAST | {"game": "go"}, "no game 'go'"),
        (LEAST | {"game": "othello"}, "Othello needs a network with 64 inputs"),
        (LEAST | {"dept": 2}, "dept: is not a field"),
        (LEAST | {"depth": 0}, "depth must be from 1 to 64"),
        (LEAST | {"noise": float("nan")}, "noise must be"),
        (LEAST | {"network": {"kind": "deep"}}, "network: .*'deep'"),
        (first_layer(biases=[float("nan")]), r"network.layers\[0\].biases\[0\]: .*finite number, not nan"),
        (first_layer(biases=[1e30]), "less than or equal to 1000000"),
        (first_layer(biases=["0"]), "valid number"),
        (first_layer(weights=[[1]] * 8 + [[1, 2]]), r"weights\[8\] has 2 entries, but needs 1"),
        (first_layer(weights=[[1, 2]] * 9, biases=[0, 0]), "1 output"),
    ],
)
def test_a_malformed_file_names_its_cause(data, cause, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=f"bad.json: .*{cause}"):
        load_player(tmp_path / "bad.json")


@pytest.mark.parametrize("content", [b"", b"{", b"\xff\xfe\xfa", b"[" * 100_000])
def test_other_content_is_not_json(content, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match="not valid JSON"):
        load_player(tmp_path / "bad.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads(encoding, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(LEAST, indent=1), encoding=encoding, newline="\r\n")
    assert load_player(tmp_path / "p.json") == Player.from_data(LEAST)
