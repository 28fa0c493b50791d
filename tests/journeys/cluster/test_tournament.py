from tests.harness import ServerProcess
from tests.journeys.faults.tournament import play_through_kills


async def test_every_pairing_and_point_lands_once_while_servers_are_killed(postgres, tmp_path):
    with (
        ServerProcess(tmp_path / "one", "--store", postgres) as one,
        ServerProcess(tmp_path / "two", "--store", postgres) as two,
    ):
        await play_through_kills([one, two])
    assert "fault" not in (one.log() + two.log()).replace(str(tmp_path), "")
