import asyncio

import pytest

from blobfish.contracts.messages import Message, Ping
from blobfish.contracts.problems import Problem
from blobfish.infra.bus import Undelivered, handling
from blobfish.infra.database import migrate
from blobfish.infra.logs import request_id
from blobfish.infra.outbox import Outbox
from blobfish.launcher import profiles

pytestmark = pytest.mark.anyio


class Echo(Message[tuple[bytes, str | None]]):
    content: bytes


class Note(Message[None]):
    text: str


async def echo(message: Echo):
    if message.content == b"refuse":
        raise Problem(422, "refused", "No.", {"why": ["because"]})
    if message.content == b"crash":
        raise ValueError("a secret")
    return message.content, request_id.get()


async def test_each_reply_finds_its_request_and_the_request_id_travels(ports):
    async def ask(number):
        request_id.set(f"req_{number}")
        return await ports.bus.request("echo", Echo(bytes([number])))

    async with ports.bus.serve("echo", handling(echo)):
        assert await asyncio.gather(*map(ask, range(200))) == [
            (bytes([number]), f"req_{number}") for number in range(200)
        ]


async def test_a_problem_arrives_whole_and_a_crash_as_a_plain_500(ports):
    async with ports.bus.serve("echo", handling(echo)):
        with pytest.raises(Problem) as refused:
            await ports.bus.request("echo", Echo(b"refuse"))
        with pytest.raises(Problem) as crashed:
            await ports.bus.request("echo", Echo(b"crash"))
    assert (refused.value.status, refused.value.body) == (
        422,
        {"error": "refused", "message": "No.", "why": ["because"]},
    )
    assert crashed.value.status == 500
    assert "secret" not in crashed.value.message


async def test_a_process_that_has_left_is_known_to_be_gone(ports):
    async with ports.bus.serve("echo.one", handling(echo)):
        await ports.bus.request("echo.one", Ping())
    with pytest.raises(Undelivered):
        await ports.bus.request("echo.one", Ping())


async def test_a_request_to_a_process_that_is_leaving_is_answered_or_undelivered(ports):
    async def keep_asking():
        while True:
            await ports.bus.request("echo.one", Ping())
            await asyncio.sleep(0)

    async with ports.bus.serve("echo.one", handling(echo)):
        askers = [asyncio.create_task(keep_asking()) for _ in range(20)]
        await asyncio.sleep(0.05)
    assert {type(outcome) for outcome in await asyncio.gather(*askers, return_exceptions=True)} == {Undelivered}


@pytest.mark.parametrize("profile", ["split"])
async def test_processes_share_an_address_and_none_runs_a_request_that_timed_out(ports, settings):
    heard = []

    async def note(message: Note):
        heard.append(message.text)

    async with ports.bus.serve("notes", handling(note)):
        pass
    with pytest.raises(Problem, match="did not answer in time"):
        await ports.bus.request("notes", Note("late"), timeout=0.2)
    async with (
        profiles.redis_bus(settings) as other,
        other.serve("notes", handling(note)),
        ports.bus.serve("notes", handling(note)),
    ):
        for number in range(20):
            await ports.bus.request("notes", Note(str(number)))
    assert heard == [str(number) for number in range(20)]


async def test_an_outbox_keeps_a_message_until_it_is_answered(ports, db):
    heard = []

    async def note(message: Note):
        heard.append(message.text)

    await migrate(db, "test", [["CREATE TABLE outbox (id TEXT PRIMARY KEY, address TEXT, message TEXT)"]])
    outbox = Outbox(db, ports.bus, "outbox", Note)
    async with db.transaction() as tx:
        for address, text in (("down", "first"), ("down", "second"), ("up", "not held up")):
            await outbox.add(tx, address, Note(text))
    async with ports.bus.serve("up", handling(note)):
        with pytest.raises(Undelivered):
            await outbox.deliver()
        async with ports.bus.serve("down", handling(note)):
            await outbox.deliver()
            await outbox.deliver()
    assert heard == ["not held up", "first", "second"]


async def test_a_job_runs_once_at_a_time_and_again_after_it_fails(ports):
    started, may_end = asyncio.Queue(), asyncio.Event()

    async def job(subject):
        started.put_nowait((subject, request_id.get()))
        await may_end.wait()
        raise Problem(503, "busy", "Later.")

    async with asyncio.timeout(30), ports.jobs.working({"job": job}):
        request_id.set("req_1")
        for subject in "aab":
            await ports.jobs.enqueue("job", subject)
        assert {await started.get(), await started.get()} == {("a", "req_1"), ("b", "req_1")}
        await asyncio.sleep(0.2)
        assert started.empty()
        may_end.set()
        while started.empty():
            await ports.jobs.enqueue("job", "a")
            await asyncio.sleep(0.02)
        assert await started.get() == ("a", "req_1")
