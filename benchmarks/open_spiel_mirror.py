"""An OpenSpiel game that speaks our notation."""

from typing import Any

import pyspiel

from arena.games.checkers import SQUARE_CELLS


class Mirror:
    def __init__(self, game_name: str) -> None:
        self.game_name = game_name
        self.state = pyspiel.load_game(game_name.replace("-", "_")).new_initial_state()

    def legal_moves(self) -> dict[str, list[int]]:
        """Each move's actions: OpenSpiel plays every jump of a capture as an action of its own."""
        return {self._notation(actions): actions for actions in self._turns(self.state)}

    def play(self, move: str) -> None:
        for action in self.legal_moves()[move]:
            self.state.apply_action(action)

    def outcome(self) -> int | None:
        return int(self.state.returns()[0]) if self.state.is_terminal() else None

    def _turns(self, state: Any) -> list[list[int]]:
        turns = []
        for action in state.legal_actions():
            after = state.child(action)
            goes_on = after.current_player() == state.current_player()
            turns += [[action, *rest] for rest in (self._turns(after) if goes_on else [[]])]
        return turns

    def _notation(self, actions: list[int]) -> str:
        steps = [self.state.action_to_string(0, action) for action in actions]
        match self.game_name:
            case "tic-tac-toe":
                return f"{'abc'[actions[0] % 3]}{actions[0] // 3 + 1}"
            case "connect-four":
                return str(actions[0] + 1)
            case "othello":
                return str(steps[0])
        # Its first player starts at the bottom, so its board is ours turned half way round.
        names = [steps[0][:2], *(step[2:] for step in steps)]
        squares = [
            SQUARE_CELLS.index(8 * (int(rank) - 1) + "hgfedcba".index(file)) + 1 for file, rank in names
        ]
        return ("x" if abs(squares[1] - squares[0]) > 5 else "-").join(map(str, squares))
