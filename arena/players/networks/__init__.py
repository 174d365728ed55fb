"""The kinds of network. Each gives the compiled forward pass a `Design` and its parameters."""

from arena.players.networks.base import Floats, Network
from arena.players.networks.blondie import Blondie
from arena.players.networks.cascade import Cascade
from arena.players.networks.heuristic import Heuristic
from arena.players.networks.layered import Layered
from arena.players.networks.n_tuple import NTuple

__all__ = ["Blondie", "Cascade", "Floats", "Heuristic", "Layered", "NTuple", "Network"]
