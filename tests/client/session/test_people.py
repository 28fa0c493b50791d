"""Finding, challenging and blocking other players in a terminal."""

from client.bot import connect
from tests.harness import Wire, eventually


async def in_lobby(player, url, *names):
    players = []
    for name in names:
        players.append(player(name, url, lobby=True))
        await players[-1].see("Lobby of")
    return players


async def test_the_lobby_lists_others_as_they_come_with_a_bot_on_the_api_apart(player, url):
    (ann,) = await in_lobby(player, url, "Ann")
    assert "Also here" not in ann.screen

    async with connect(url, "Abacus") as bot:
        await in_lobby(player, url, "Bob")
        await bot.open_room()
        await eventually(lambda: "waiting for an opponent" in ann.screen)

    places = [ann.screen.index(text) for text in ("Also here", "Bob", "Programs", "Abacus [program]")]
    assert places == sorted(places)


async def test_a_challenge_by_name_is_declined_and_then_accepted_on_its_terms(player, url):
    ann, bob = await in_lobby(player, url, "Ann", "Bob Lee")
    await ann.do("challenge Cy", "You have not come across Cy")
    await ann.do("challenge bob lee", "Bob Lee has yet to answer")
    await bob.see("Ann challenges you")
    assert "Type accept or decline" in bob.screen
    await bob.do("decline", "The challenge from Ann is off")
    await ann.see("Bob Lee declined the challenge")

    await ann.do("challenge Bob Lee target=7 dice=2", "has yet to answer")
    await bob.see("Ann challenges you to Flip, .*7")
    await bob.do("accept", "The terms")

    await ann.see("The match begins: Ann against Bob Lee")
    assert bob.model.room.state.game.target == 7
    await eventually(lambda: not bob.model.challenges)
    assert "is off" not in bob.text.split("The terms")[-1]


async def test_a_record_gives_our_score_and_a_block_silences_until_it_is_undone(pair):
    north, south = await pair()
    await north.do("flip 1", "'s turn")
    await south.do("flip 5", "flip")
    await south.do("resign", "yes")
    south.type("yes")
    await north.see("Ratings")
    await north.do("record south", "you have won 1 and lost 0")
    await north.see("lost 0-0 against north")

    await north.do("3", "south is blocked")
    await south.do("say boo", "boo")
    await south.do("challenge north", "not taking matches with you")
    await north.do("unblock", "1. south#")
    await north.do("1", "south is not blocked now")
    await south.do("say sorry", "sorry")

    await north.see("sorry")
    assert "boo" not in north.text


async def test_a_spectator_is_told_that_the_players_hear_them_later_and_they_do(pair, player):
    north, south = await pair()
    cy = player("Cy", north.url, watch=north.model.room.code)
    await cy.see("At the table")
    await cy.do("say flip the 2", "once their rated match is over")
    await south.do("say hm", "hm")
    await north.see("hm")
    assert "flip the 2" not in north.text

    south.type("resign", "yes")

    await north.see("watching> flip the 2")
    assert north.text.count("> hm") == 1


async def test_two_of_one_name_must_be_told_apart(player, url):
    twins = [await Wire.open(url, "Bob") for _ in range(2)]
    (ann,) = await in_lobby(player, url, "Ann")

    await ann.do("challenge Bob", "Which one")
    await ann.do(f"challenge Bob#{twins[1].player[:6]}", "has yet to answer")

    assert (await twins[1].until("challenges"))["received"][0]["name"] == "Ann"
