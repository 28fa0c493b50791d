"""What the clients of a release sent is still answered as they expect. See record_clients.py."""

import json
from functools import cache
from random import Random

import pytest
from jsonschema import Draft202012Validator

from tests.harness import RELEASED, Wire
from tests.released.record_clients import SEED

RECORDINGS = sorted(path.name for path in RELEASED.glob("frames-*.jsonl"))
CHOSEN_BY_CHANCE = {"player", "token", "room"}
OF_THE_MOMENT = {"left", "countdown", "ended", "url"}


@cache
def validator(release):
    schema = json.loads((RELEASED / f"schema-{release}.json").read_text(encoding="utf-8"))
    return Draft202012Validator({"$ref": "#/$defs/ServerMessage", "$defs": schema["$defs"]})


def translated(then, names):
    """With today's codes, tokens and ids in place of the recorded ones, also inside sentences."""
    text = json.dumps(then)
    for old, new in names.items():
        text = text.replace(old, new)
    return json.loads(text)


def learn_names(now, then, names):
    """The first value that stands for a recorded one must stand for it from then on."""
    if isinstance(then, dict) and isinstance(now, dict):
        for field in then.keys() & now.keys():
            if field in CHOSEN_BY_CHANCE and then[field] and now[field] not in (None, *names.values()):
                names.setdefault(then[field], now[field])
            learn_names(now[field], then[field], names)
    elif isinstance(then, list) and isinstance(now, list):
        for pair in zip(now, then, strict=False):
            learn_names(*pair, names)


def as_released(now, then):
    """Without the fields that were added since, and with the times as they were then."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {
            field: then[field]
            if field in OF_THE_MOMENT and (now[field] is None) == (then[field] is None)
            else as_released(now[field], then[field])
            for field in then.keys() & now.keys()
        }
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


def was_a_mistake(then):
    """The first release showed a player who had gone on to the rematch as disconnected."""
    return (then.get("rematch") or {}).get("room") and not all(seat["online"] for seat in then["seats"])


@pytest.mark.parametrize("recording", RECORDINGS)
async def test_a_recorded_client_gets_the_answers_that_it_got_from_its_own_server(serve, recording):
    server, wires, names = await serve(Random(SEED)), {}, {}
    schema = validator(recording.split("-")[1])
    for number, text in enumerate((RELEASED / recording).read_text(encoding="utf-8").splitlines(), 1):
        line = json.loads(text)
        wire = wires[line["socket"]] = wires.get(line["socket"]) or await Wire.connect(server.url)
        if "sends" in line:
            await wire.send(**translated(line["sends"], names))
        elif "closes" in line:
            await wire.close()
        elif not was_a_mistake(line["gets"]):
            schema.validate(now := await wire.next())
            learn_names(now, line["gets"], names)
            then = translated(line["gets"], names)
            assert as_released(now, then) == then, f"line {number}"
