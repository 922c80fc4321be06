import gzip
import inspect
import pickle
import re
from datetime import UTC, datetime, timedelta, timezone

import httpx
import pytest
from conftest import ROOT

from memhub import AsyncClient, Client, MemhubError, apaginate, paginate
from memhub.types import Memory, MemoryFilter, RememberInput


class Blocking:
    """Lets one test drive `Client` as it does `AsyncClient`."""

    def __init__(self, client):
        self.client = client

    def __getattr__(self, name):
        async def call(*args, **kwargs):
            return getattr(self.client, name)(*args, **kwargs)

        return call


@pytest.fixture(params=["sync", "async"])
def mocked(request):
    """A client whose requests get these replies in turn, and the list of those requests."""

    def connect(*replies, **options):
        requests = []

        def answer(sent):
            requests.append(sent)
            if isinstance(reply := replies[len(requests) - 1], Exception):
                raise reply
            return httpx.Response(reply.status_code, content=reply.content)

        transport = httpx.MockTransport(answer)
        if request.param == "sync":
            http = httpx.Client(transport=transport)
            return Blocking(Client("http://hub.test", "k", http=http, **options)), requests
        http = httpx.AsyncClient(transport=transport)
        return AsyncClient("http://hub.test", "k", http=http, **options), requests

    return connect


def refusal(status, code, **more):
    errors = [{"message": "No.", "extensions": {"code": code, **more}}]
    return httpx.Response(status, json={"errors": errors})


def test_the_manual_s_first_program_recalls_what_it_wrote(example, capsys):
    exec(example("api", "The Python client"), {})
    assert capsys.readouterr().out == "Roll back with deployctl. (support)\nRoll back\n"


def test_every_root_field_of_the_schema_is_a_method_of_both_clients(hub, url, key):
    schema = (ROOT / "apps/api/schema.graphql").read_text("utf8")
    for client in [hub, AsyncClient(url, key)]:
        for root in ["Query", "Mutation", "Subscription"]:
            body = re.search(rf"^type {root} {{(.*?)^}}", schema, re.MULTILINE | re.DOTALL)[1]
            fields = re.findall(r"^  (\w+)[(:]", re.sub(r'(?s)""".*?"""', "", body), re.MULTILINE)
            names = {re.sub("[A-Z]", r"_\g<0>", field).lower() for field in fields}
            assert names
            assert names <= set(dir(client.subscribe if root == "Subscription" else client))
    assert "idempotency_key: Makes a retry" in inspect.getdoc(hub.remember)


def test_values_come_back_as_they_went_in(hub):
    moment = datetime(2024, 3, 1, 9, 30, tzinfo=timezone(timedelta(hours=2)))
    metadata = {"snake_case": {"camelCase": [1, None, "é"]}}
    content = '认证服务 uses "JWT" 🔑\nand C:\\tmp'
    stored = hub.remember(content, type="DECISION", occurred_at=moment, metadata=metadata).memory

    memory = hub.memory(stored.id)
    assert isinstance(memory, Memory)
    assert (memory.content, memory.type) == (content, "DECISION")
    assert (memory.occurred_at, memory.metadata) == (moment, metadata)


def test_half_an_emoji_does_not_lose_the_write(hub):
    assert hub.remember("Cut here \ud83d").memory.content == "Cut here \ufffd"


def test_an_edit_keeps_what_is_left_out_and_removes_what_is_none(hub):
    later = datetime(2100, 1, 1, tzinfo=UTC)
    memory = hub.remember("Freeze on Friday.", metadata={"a": 1}, expires_at=later).memory

    edited = hub.update_memory(memory.id, expires_at=None)
    assert (edited.expires_at, edited.metadata) == (None, {"a": 1})


def test_a_list_is_read_to_its_end(hub):
    notes = [RememberInput(content=f"Note {n}.", tags=["a" if n else "b"]) for n in range(6)]
    hub.remember_many(notes)

    found = paginate(hub.memories, first=2, oldest_first=True, filter=MemoryFilter(tags=["a"]))
    assert [memory.content for memory in found] == [note.content for note in notes[1:]]


@pytest.mark.anyio
async def test_the_async_client_writes_recalls_lists_and_exports(url, admin_key):
    async with AsyncClient(f"{url}/graphql/", f"{admin_key}\n") as hub:
        for content in ["Roll back with deployctl.", "Lunch is at noon.", "Tea is at four."]:
            await hub.remember(content)

        assert (await hub.recall("deployctl")).hits[0].memory.content.startswith("Roll back")
        assert len([memory async for memory in apaginate(hub.memories, first=2)]) == 3
        assert await hub.request("{ memories { totalCount } }") == {"memories": {"totalCount": 3}}
        archive = b"".join([chunk async for chunk in hub.export_tenant()])
        assert b"Lunch is at noon." in gzip.decompress(archive)


def test_a_client_can_be_bound_to_an_end_user(url, key, hub):
    hub.remember("The seat limit is 20.", end_user="bob")
    with Client(url, key, end_user=" 名/50%") as bound:
        assert bound.remember("The seat limit is 5.").memory.end_user == " 名/50%"
        assert [hit.memory.end_user for hit in bound.recall("seat limit").hits] == [" 名/50%"]
    with pytest.raises(MemhubError, match=r"^BAD_USER_INPUT"):
        Client(url, key, end_user="").remember("Whose is this?")


def test_only_an_admin_gets_an_archive(hub, admin):
    hub.remember("Lunch is at noon.")
    assert b"Lunch is at noon." in gzip.decompress(b"".join(admin.export_tenant()))
    with pytest.raises(MemhubError, match=r"^FORBIDDEN"):
        next(hub.export_tenant())


def test_a_refusal_has_the_hub_s_code_field_and_request_id(hub, url):
    with pytest.raises(MemhubError) as caught:
        hub.remember("Fine.", importance=7)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.field) == ("BAD_USER_INPUT", "importance")
    assert error.request_id

    with pytest.raises(MemhubError, match=r"^FORBIDDEN"):
        hub.create_agent(name="other", fleet="care")
    with pytest.raises(MemhubError, match=r"^BAD_USER_INPUT.*EVERYONE"):
        hub.remember("Fine.", scope="EVERYONE")
    with pytest.raises(MemhubError, match=r"^UNAUTHENTICATED"):
        Client(url, "wrong").viewer()


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda hub: hub.remember("x", occurred_at=datetime(2024, 3, 1)), "occurred_at"),
        (lambda hub: hub.remember("x", tags="ops"), "tags"),
        (lambda hub: hub.remember("x", metadata={"n": float("nan")}), None),
        (lambda hub: hub.remember("x", metadata={"n": object()}), None),
        (lambda hub: hub.remember_many([{"content": "x", "scop": "AGENT"}]), "inputs.0.scop"),
    ],
    ids=["a time with no zone", "text for a list", "NaN", "an object", "a misspelt field"],
)
def test_bad_input_is_refused_and_not_guessed_at(hub, call, field):
    with pytest.raises(MemhubError) as caught:
        call(hub)
    assert (caught.value.code, caught.value.field) == ("BAD_USER_INPUT", field)
    assert hub.memories().total_count == 0


@pytest.mark.parametrize(
    ("url", "key", "field"),
    [
        ("hub.test:8000", "k", "url"),
        ("http://me:hunter2@hub.test", "k", "url"),
        ("http://hub.test", "hunter2\nx", "key"),
        ("http://hub.test", "", "key"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(url, key, field):
    with pytest.raises(MemhubError) as caught:
        Client(url, key)
    assert caught.value.field == field
    assert "hunter2" not in str(caught.value)


@pytest.mark.anyio
async def test_a_rate_limit_is_waited_out_but_not_for_ever(mocked):
    limited = refusal(429, "RATE_LIMITED", retryAfterSeconds=0)
    hub, _ = mocked(limited, httpx.Response(200, json={"data": {"feedCursor": "c"}}))
    assert await hub.feed_cursor() == "c"

    too_long = refusal(429, "RATE_LIMITED", retryAfterSeconds=61)
    for replies in [[limited] * 3, [too_long]]:
        hub, requests = mocked(*replies, retries=2)
        with pytest.raises(MemhubError, match=r"^RATE_LIMITED"):
            await hub.feed_cursor()
        assert len(requests) == len(replies)


@pytest.mark.anyio
@pytest.mark.parametrize(
    "reply",
    [
        httpx.ReadTimeout("slow"),
        httpx.ConnectError("refused"),
        httpx.Response(502, text="<h1>Bad gateway</h1>"),
        httpx.Response(200, json={"data": {}}),
        httpx.Response(200, json=[]),
        refusal(503, "UNAVAILABLE"),
    ],
)
async def test_a_write_that_may_have_taken_effect_is_not_sent_again(mocked, reply):
    hub, requests = mocked(reply)
    with pytest.raises(MemhubError, match=r"^UNAVAILABLE"):
        await hub.remember("Once.")
    assert len(requests) == 1


@pytest.mark.anyio
async def test_a_value_that_only_a_newer_hub_knows_is_passed_on(mocked, hub):
    memory = hub.remember("Old.").memory.model_dump(mode="json", by_alias=True)
    reply = {"data": {"memory": {**memory, "type": "DREAM"}}}
    client, _ = mocked(httpx.Response(200, json=reply))
    assert (await client.memory("1")).type == "DREAM"
