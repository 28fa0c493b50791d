"""Two people at one keyboard."""

from client.local.both_seats import BothSeats
from client.net.channel import Answer
from protocol.flip import FlipGame, ReadyMove
from protocol.replies import Error
from protocol.requests import MakeMove, Rematch, Request


class HotSeat(BothSeats):
    @property
    def players(self) -> tuple[str, ...]:
        return tuple(seat.welcome.player for seat in self._seats)

    async def _answer(self, request: Request) -> Answer:
        """The player to act is the one who moves, speaks and resigns."""
        state = self.rooms.get(getattr(request, "room", ""))
        to_act = (state and isinstance(state.game, FlipGame) and state.game.to_act) or 0
        answer = await self._seats[to_act].send(request)
        is_for_both = isinstance(
            request.move if isinstance(request, MakeMove) else request, ReadyMove | Rematch
        )
        return await self._seats[1 - to_act].send(request) if is_for_both and Error not in answer else answer
