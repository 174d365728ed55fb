"""Reading and writing the player file, which docs/formats.md describes."""

import json
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, TypeAdapter, ValidationError

from arena.games import load_game
from arena.players.networks import Cascade, Heuristic, Layered, Network
from arena.players.networks.blondie import Blondie
from arena.players.networks.n_tuple import NTuple, digits
from arena.players.player import FORMAT, MAX_DEPTH, Player
from ratings.errors import InputError

MAX_FILE_BYTES = 32 * 2**20
MAX_WEIGHT = 1_000_000

Parsed = TypeVar("Parsed")
Weight = Annotated[float, Field(allow_inf_nan=False, ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
Weights = Annotated[list[Weight], Field(min_length=1, fail_fast=True)]
Matrix = Annotated[list[Weights], Field(min_length=1, fail_fast=True)]
Activation = Literal["sigmoid", "tanh", "relu"]


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("a NUL character cannot be stored")
    return text


Text = Annotated[str, Field(max_length=2000), AfterValidator(_without_nul)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


def _check_length(where: str, values: list[Any], expected: int, reason: str) -> None:
    if len(values) != expected:
        raise InputError(f"network.{where} has {len(values)} entries, but needs {expected}: {reason}.")


class _Layer(_Part):
    weights: Matrix
    biases: Weights

    def check_rows(self, prefix: str) -> None:
        for number, row in enumerate(self.weights):
            _check_length(f"{prefix}weights[{number}]", row, len(self.biases), "one for each bias")


class _LayeredData(_Part):
    kind: Literal["layered"]
    activation: Activation = "sigmoid"
    layers: Annotated[list[_Layer], Field(min_length=1, fail_fast=True)]

    def build(self, game: str | None) -> Network:
        for number, layer in enumerate(self.layers):
            layer.check_rows(f"layers[{number}].")
            if number:
                nodes = len(self.layers[number - 1].biases)
                _check_length(
                    f"layers[{number}].weights", layer.weights, nodes, "a row for each node before it"
                )
        return Layered.from_layers([(layer.weights, layer.biases) for layer in self.layers], self.activation)


class _HiddenNode(_Part):
    weights: Weights
    bias: Weight
    outputs: Weights


class _CascadeData(_Layer):
    kind: Literal["cascade"]
    activation: Activation = "tanh"
    hidden: Annotated[list[_HiddenNode], Field(fail_fast=True)]

    def build(self, game: str | None) -> Network:
        self.check_rows("")
        inputs, outputs = len(self.weights), len(self.biases)
        parts = [*self.weights, self.biases]
        for number, node in enumerate(self.hidden):
            _check_length(
                f"hidden[{number}].weights", node.weights, inputs + number, "the inputs and earlier nodes"
            )
            _check_length(f"hidden[{number}].outputs", node.outputs, outputs, "one for each output")
            parts += [node.weights[:inputs], [node.bias], node.weights[inputs:], node.outputs]
        return Cascade(inputs, len(self.hidden), outputs, self.activation, np.concatenate(parts))


class _Tuple(_Part):
    squares: Annotated[list[int], Field(min_length=1, max_length=16)]
    weights: Weights


class _NTupleData(_Part):
    kind: Literal["n-tuple"]
    tuples: Annotated[list[_Tuple], Field(min_length=1, fail_fast=True)]

    def build(self, game: str | None) -> Network:
        if game is None:
            raise InputError("An n-tuple network needs a game.")
        for number, entry in enumerate(self.tuples):
            contents = digits(load_game(game)) ** len(entry.squares)
            _check_length(
                f"tuples[{number}].weights", entry.weights, contents, "one for each way to fill its squares"
            )
        squares = tuple(tuple(entry.squares) for entry in self.tuples)
        return NTuple(game, squares, np.concatenate([entry.weights for entry in self.tuples]))


class _BlondieData(_Part):
    kind: Literal["blondie"]
    sub_boards: bool
    piece_difference: Weight = 1.0
    king_value: Weight
    weights: Weights

    def build(self, game: str | None) -> Network:
        expected = Blondie.zeros(self.sub_boards).parameter_count - 1
        _check_length("weights", self.weights, expected, "every connection and bias")
        return Blondie(self.sub_boards, np.append(self.weights, self.king_value), self.piece_difference)


class _HeuristicData(_Part):
    kind: Literal["heuristic"]

    def build(self, game: str | None) -> Network:
        return Heuristic()


class _NetworkField(_Part):
    network: _LayeredData | _CascadeData | _NTupleData | _BlondieData | _HeuristicData = Field(
        discriminator="kind"
    )


class _PlayerData(_NetworkField):
    format: int
    game: str
    depth: int | None = None
    nodes: int | None = None
    noise: float = Player.noise
    variety: float = Player.variety
    symmetric: bool = Player.symmetric
    fixed_colours: bool = Player.fixed_colours
    king_value: float = Player.king_value
    name: Text = ""
    description: Text = ""
    provenance: dict[str, JsonValue] = {}


def _parsed(model: type[Parsed], data: object) -> Parsed:
    try:
        return TypeAdapter(model).validate_python(data)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        # Inside `network`, pydantic names the kind as a step of its own.
        steps = [
            step
            for number, step in enumerate(first["loc"][:8])
            if (number, first["loc"][0]) != (1, "network")
        ]
        where = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in steps)
        found = f", not {first['input']!r:.40}" if isinstance(first["input"], str | int | float) else ""
        cause = first["msg"].removeprefix("Value error, ") + found
        if first["type"] == "extra_forbidden":
            cause = "is not a field of the player file"
        raise InputError(f"{where.lstrip('.')}: {cause}.") from None


def network_from_data(data: object, game: str | None = None) -> Network:
    return _parsed(_NetworkField, {"network": data}).network.build(game)


def player_from_data(data: object) -> Player:
    if not isinstance(data, dict) or "format" not in data:
        raise InputError('This is not a player file: it should be a JSON object with a "format" field.')
    if data["format"] != FORMAT:
        raise InputError(
            f"Unknown format {data['format']!r:.20}: this version reads player files of format {FORMAT}."
        )
    parsed = _parsed(_PlayerData, data)
    options = dict(parsed)
    del options["format"]
    options["network"] = parsed.network.build(parsed.game)
    if parsed.depth is None:
        options["depth"] = MAX_DEPTH if parsed.nodes else 1
    return Player(**options)


def read_player(content: bytes) -> Player:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"A player file has at most {MAX_FILE_BYTES >> 20} MB.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}.") from None
    return player_from_data(data)


def load_player(path: str | PathLike[str], game: str | None = None) -> Player:
    """Read a player file; with `game`, one that has to play that game."""
    try:
        with Path(path).open("rb") as file:
            player = read_player(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if game not in (None, player.game):
        raise InputError(f"{path} plays {player.game}, not {game}.")
    return player


def save_player(player: Player, path: str | PathLike[str]) -> None:
    content = json.dumps(player.to_data(), separators=(",", ":"), allow_nan=False)
    try:
        Path(path).write_text(content + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
