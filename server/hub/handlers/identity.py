"""Who a client is."""

from protocol import requests
from protocol.errors import Code, Refusal
from server.hub.client import Client
from server.hub.hub import Hub


async def hello(hub: Hub, client: Client, request: requests.Hello) -> None:
    if client.player:
        raise Refusal(Code.BAD_MESSAGE, "You have already said hello on this connection.")
    await hub.logins.log_in(client, request)
