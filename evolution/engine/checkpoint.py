"""Plain data to bytes and back: an .npz archive of arrays, one of which is JSON. Nothing is pickled."""

import json
from dataclasses import fields
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np

from arena.players import Blondie, Cascade, Layered, Network, NTuple, network_from_data
from evolution.types import Array, State
from ratings.errors import InputError

FORMAT = 2
# Format 1 differs only in holding networks as player files do.
READABLE_FORMATS = (1, FORMAT)
NETWORKS: dict[str, type[Network]] = {each.kind: each for each in (Layered, Cascade, NTuple, Blondie)}


def pack(state: State) -> bytes:
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = f"array{len(arrays)}"
            arrays[name] = value
            return {"$array": name}
        if isinstance(value, np.generic):
            return value.item()
        return {"$kind": value.kind} | {field.name: getattr(value, field.name) for field in fields(value)}

    text = json.dumps({"format": FORMAT, "state": state}, default=encode)
    buffer = BytesIO()
    np.savez(buffer, manifest=np.frombuffer(text.encode(), np.uint8), **arrays)
    return buffer.getvalue()


def unpack(content: bytes) -> State:
    try:
        with np.load(BytesIO(content), allow_pickle=False) as archive:
            arrays: dict[str, Array] = dict(archive)
        text = arrays["manifest"].tobytes()
        version = json.loads(text)["format"]
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise InputError("The checkpoint is damaged.") from None
    if version not in READABLE_FORMATS:
        raise InputError(f"The checkpoint has format {version}; this version reads up to format {FORMAT}.")

    def decode(value: dict[str, Any]) -> Any:
        if value.keys() == {"$array"}:
            return arrays[value["$array"]]
        if "$kind" in value:
            return NETWORKS[value.pop("$kind")](**value)
        if value.keys() == {"$network", "game"}:
            return network_from_data(value["$network"], value["game"])
        return value

    state: State = json.loads(text, object_hook=decode)["state"]
    return state
