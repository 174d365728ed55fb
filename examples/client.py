"""A program that plays Evoarena's bots, with the standard library alone. Put your engine in `choose_move`.

EVOARENA_TOKEN=evo_... python client.py http://127.0.0.1:8000 tic-tac-toe Random 10
"""

import json
import os
import random
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Match = dict[str, Any]


def choose_move(match: Match) -> str:
    """`match` also has the board as `cells`, the `moves` so far, and whether you moved `first`."""
    return str(random.choice(match["legal_moves"]))


def call(url: str, body: object = None) -> Any:
    """A GET, or with a body a POST. It waits when the server asks for that."""
    headers = {"Authorization": f"Bearer {os.environ['EVOARENA_TOKEN']}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    while True:
        try:
            with urlopen(Request(url, data, headers), timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            if "Retry-After" not in error.headers:
                sys.exit(f"{error.code}: {error.read().decode()}")
            time.sleep(int(error.headers["Retry-After"]))


def finish(api: str, key: str) -> None:
    url = f"{api}/matches/{key}"
    match = call(url)
    while match["status"] == "playing":
        if match["your_turn"]:
            match = call(f"{url}/moves", {"move": choose_move(match), "ply": match["ply"]})
        else:
            match = call(f"{url}/reply", {})
    rating = f"rating {match['rating']:.0f}" if match["rated"] else "unrated"
    print(f"scored {match['score']:g} against {match['bot']}, {rating}")


def main(site: str, game: str, bot: str, matches: str = "1") -> None:
    api = site.rstrip("/") + "/api"
    for unfinished in call(f"{api}/matches?status=playing")["items"]:
        if unfinished["game"] == game:
            finish(api, unfinished["key"])
    for _ in range(int(matches)):
        finish(api, call(f"{api}/matches", {"game": game, "bot": bot})["key"])


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5) or "EVOARENA_TOKEN" not in os.environ:
        sys.exit(__doc__)
    main(*sys.argv[1:])
