"""A TCP relay on loopback that delays all bytes, as a distant server would."""

import asyncio
import contextlib
import threading
from collections.abc import Iterator


async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter, delay: float) -> None:
    loop = asyncio.get_running_loop()
    on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def deliver() -> None:
        while (parcel := await on_the_way.get())[1]:
            await asyncio.sleep(parcel[0] - loop.time())
            sink.write(parcel[1])
        sink.close()

    delivering = asyncio.create_task(deliver())
    with contextlib.suppress(ConnectionError):
        while data := await source.read(1 << 18):
            on_the_way.put_nowait((loop.time() + delay, data))
    on_the_way.put_nowait((0, b""))
    await delivering


@contextlib.contextmanager
def slow_link(port: int, round_trip_seconds: float) -> Iterator[int]:
    """Gives the port that leads to `port`."""

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(round_trip_seconds)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        delay = round_trip_seconds / 2
        await asyncio.gather(carry(reader, far_writer, delay), carry(far_reader, writer, delay))

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(loop.stop)
