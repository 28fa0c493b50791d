"""Opening a PostgreSQL store: what is refused, what is said, and servers that start together."""

import socket
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from server.store import schema
from server.store.database import StoreError
from server.store.store import open_database
from tests.postgres import PASSWORD, shared_cluster, sql


def refusal_of(location):
    with pytest.raises(StoreError) as refusal:
        open_database(location)
    assert "\n" not in str(refusal.value)
    return "".join(traceback.format_exception(refusal.value))


@pytest.fixture
def nowhere():
    """A loopback port of our own at which nothing listens."""
    shared_cluster()
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize(
    ("location", "complaint"),
    [
        ("postgresql://ann:hunter2@HOST/flip", "cannot connect to postgresql://ann@127.0.0.1"),
        ("postgres://ann:hun%74er2@HOST/flip", "cannot connect"),
        ("postgresql://HOST/flip?password=hunter2", "cannot connect"),
        ("postgresql://HOST/flip?sslpassword=hunter2", "cannot connect"),
        ("postgresql://ann:x@hunter2@HOST/flip", "write @ as %40"),
        ("postgresql://127.0.0.1:1/hunter2@HOST/flip", "write @ as %40"),
        ("postgresql://ann:hunter2%zz@HOST/flip", "not of the form"),
        ("postgresql://ann:hunter2%ff@HOST/flip", "not of the form"),
        ("postgresql://ann:hunter2\udcff@HOST/flip", "not of the form"),
        ("postgresql://ann:hunter2@[::1/flip", "not of the form"),
        ("postgresql://127.0.0.1:hunter2/flip", "not of the form"),
        ("postgresql://HOST?password=hunter2@HOST", "not of the form"),
        ("postgresql://HOST/flip?password=x&hunter2", "not of the form"),
        ("postgresql://HOST/flip&password=hunter2", "not of the form"),
        ("postgresql:/ann:hunter2@HOST/flip", "starts with postgresql://"),
        ("postgresql+psycopg://ann:hunter2@HOST/flip", "starts with postgresql://"),
        ("ann:hunter2@HOST/flip", "starts with postgresql://"),
        ("host=127.0.0.1 password=hunter2", "starts with postgresql://"),
    ],
)
def test_no_mistake_in_a_url_shows_its_password(location, complaint, nowhere, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    said = refusal_of(location.replace("HOST", nowhere))

    assert complaint in said
    assert "er2" not in said
    assert not list(tmp_path.iterdir())


def test_a_store_is_named_without_its_password(postgres, opened):
    assert opened(f"{postgres}?password={PASSWORD}").name == postgres.replace(f":{PASSWORD}", "")


def test_a_missing_database_is_named(postgres):
    assert 'database "elsewhere" does not exist' in refusal_of(shared_cluster().url("elsewhere"))


def test_without_the_extra_the_host_is_told_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)

    assert 'pip install ".[postgres]"' in refusal_of("postgresql://127.0.0.1/flip")


def test_an_encoding_that_cannot_hold_every_name_is_refused():
    url = shared_cluster().new_database("ENCODING LATIN1 TEMPLATE template0")

    assert "need UTF8" in refusal_of(url)


def test_another_programs_tables_are_refused_untouched_but_may_be_in_another_schema(postgres, opened):
    sql(postgres, "CREATE TABLE counters (name TEXT); CREATE SCHEMA games")

    assert "tables of some other program" in refusal_of(postgres)
    opened(f"{postgres}?options=-csearch_path%3Dgames")
    assert sql(postgres, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("counters",)]


def test_a_newer_format_is_refused_untouched(postgres):
    open_database(postgres).close()
    sql(postgres, "UPDATE counters SET value = 99 WHERE name = 'format'")
    versions = "SELECT xmin::text, name FROM counters UNION ALL SELECT xmin::text, id FROM servers"
    before = sql(postgres, versions)

    assert "has format 99, from a newer release" in refusal_of(postgres)
    assert sql(postgres, versions) == before


def test_servers_that_start_together_migrate_once(postgres, opened, monkeypatch):
    slow = "INSERT INTO counters VALUES ('migrated ' || random(), 0); SELECT pg_sleep(0.2)"
    for migrations in (1, 2):
        monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, slow))
        with ThreadPoolExecutor(4) as pool:
            databases = list(pool.map(opened, [postgres] * 4))
        for database in databases:
            database.close()

        assert sql(postgres, "SELECT count(*) FROM counters WHERE name ~ 'migrated'") == [(migrations,)]


def test_commits_are_synchronous_whatever_the_database_prefers(postgres, opened):
    sql(postgres, f"ALTER DATABASE {postgres.rpartition('/')[2]} SET synchronous_commit = off")

    assert opened(postgres).execute("SHOW synchronous_commit") == [("on",)]


def test_no_migration_begins_under_a_running_server_of_the_older_release(postgres, opened, monkeypatch):
    opened(postgres)
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "SELECT 1"))

    assert "Stop them all" in refusal_of(postgres)
