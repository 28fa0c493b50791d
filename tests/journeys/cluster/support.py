"""Ways to look at a match that is spread over servers."""


def online(state):
    return [seat["online"] for seat in state["seats"]]


def finished(state):
    return state["status"] == "finished"


async def record(wire):
    await wire.send(type="get_record")
    standing = await wire.until("record")
    return standing["wins"], standing["losses"]


async def first_move(wires, state):
    await wires[state["game"]["to_act"]].move(state, state["game"]["legal"][0])
