"""An event whose guests all share one address and one slow uplink."""

import asyncio
import json
import re
import resource
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from greedy import FILE, FORM, Greedy, Streams, head
from harness import LOCAL, Row, Server, fresh, peak_mb, serve, tilewall

GUESTS, PHOTOS_EACH, VIEWERS = 300, 3, 200
PHOTO_BYTES = 300_000
UPLINK_BYTES_PER_SECOND = 1_000_000
SEGMENT_BYTES = 1448
STALLED_UPLOADS = 5000


def sample_photo() -> bytes:
    """A JPEG of 1600×1200 pixels, padded to PHOTO_BYTES."""
    source = ["-f", "lavfi", "-i", "mandelbrot=size=1600x1200,noise=alls=9"]
    jpeg = subprocess.check_output(["ffmpeg", "-loglevel", "error", *source, "-frames:v", "1", "-q:v", "5", "-f", "mjpeg", "-"])
    assert len(jpeg) <= PHOTO_BYTES
    return jpeg.ljust(PHOTO_BYTES, b"\0")


def variant(photo: bytes, number: int) -> bytes:
    """Changes two entries of the quantisation table, since an exact duplicate would wait for review."""
    entry = photo.index(b"\xff\xdb") + 6
    return photo[:entry] + bytes([1 + number // 30, 1 + number % 30]) + photo[entry + 2 :]


@dataclass
class Venue:
    port: int
    access_path: str
    # When the uplink will have sent all that is queued on it.
    uplink_free_at: float = 0

    async def send(self, writer: asyncio.StreamWriter, request: bytes) -> None:
        """Sends one segment at a time, in turn with every other guest."""
        for start in range(0, len(request), SEGMENT_BYTES):
            segment = request[start : start + SEGMENT_BYTES]
            self.uplink_free_at = max(self.uplink_free_at, time.monotonic()) + len(segment) / UPLINK_BYTES_PER_SECOND
            await asyncio.sleep(self.uplink_free_at - time.monotonic())
            writer.write(segment)
            await writer.drain()

    async def enter(self) -> tuple[Streams, str]:
        """Opens the access link as a new browser. Returns its connection and its Cookie header."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        cookies: list[str] = []
        for path in (self.access_path, "/api/site"):
            await self.send(writer, head(f"GET {path}", "Cookie: " + "; ".join(cookies)))
            cookies += re.findall(r"set-cookie: ([^;]+)", await response_head(reader))
        return (reader, writer), "Cookie: " + "; ".join(cookies)

    async def guest(self, photo: bytes, number: int) -> int:
        """Sends photos one after another, with no retries. Returns how many were accepted."""
        accepted = 0
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            (reader, writer), cookie = await self.enter()
            for index in range(PHOTOS_EACH):
                body = FILE + variant(photo, number * PHOTOS_EACH + index) + b"\r\n--edge--\r\n"
                await self.send(writer, head("POST /api/pictures", cookie, FORM, f"Content-Length: {len(body)}") + body)
                accepted += (await response_head(reader)).startswith("HTTP/1.1 201")
        return accepted

    async def viewer(self) -> bool:
        """Returns whether one event stream stayed open until it showed every photo on the wall."""
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            (reader, writer), cookie = await self.enter()
            await self.send(writer, head("GET /api/events", cookie))
            while line := await reader.readline():
                if line.startswith(b"data:") and json.loads(line[5:])["wall"]["pictures"] == GUESTS * PHOTOS_EACH:
                    return True
        return False

    async def play(self, photo: bytes) -> tuple[int, int]:
        """Returns how many photos were accepted, and how many viewers saw them all."""
        viewers = [asyncio.create_task(self.viewer()) for _ in range(VIEWERS)]
        accepted = await asyncio.gather(*(self.guest(photo, number) for number in range(GUESTS)))
        finished, _ = await asyncio.wait(viewers, timeout=60)
        return sum(accepted), sum(viewer.result() for viewer in finished)


async def response_head(reader: asyncio.StreamReader) -> str:
    """Reads a whole response, and returns its status line and headers."""
    text = (await reader.readuntil(b"\r\n\r\n")).decode()
    length = re.search(r"content-length: (\d+)", text)
    await reader.readexactly(int(length[1]) if length else 0)
    return text


def port(server: Server) -> int:
    return int(server.url.rsplit(":", 1)[1])


def evening(_tiles: int) -> Iterator[Row]:
    data, photo = fresh("venue"), sample_photo()
    tilewall(data, "token", "add", "first", "--kind", "event")
    with serve(data) as server:
        request = urllib.request.Request(f"{server.url}/api/admin/access", headers={"Authorization": f"Bearer {server.token}"})
        with LOCAL.open(request) as reply:
            venue = Venue(port(server), urlsplit(json.load(reply)["link"]).path)
        began = time.monotonic()
        accepted, watching = asyncio.run(venue.play(photo))
        seconds, megabytes, photos = time.monotonic() - began, peak_mb(server.pid), GUESTS * PHOTOS_EACH
    yield Row(
        f"{GUESTS} guests send {PHOTOS_EACH} photos each over one 8 Mbit/s uplink, while {VIEWERS} watch",
        f"{accepted} of {photos} photos in {seconds:.0f} s; {watching} of {VIEWERS} viewers saw them all; {megabytes:.0f} MB",
        "all; all; 512 MB",
        (accepted, watching) == (photos, VIEWERS) and megabytes <= 512,
    )


def stalled_uploads(_tiles: int) -> Iterator[Row]:
    """With an event's high limits, only the memory quota stops one address from starting thousands of uploads."""

    async def stall(server: Server, sent: int) -> None:
        greedy, held = Greedy(port(server), "127.0.0.10", 0), []
        start = head("POST /api/pictures", FORM, "Content-Length: 5000000") + FILE + bytes(sent)
        for _ in range(STALLED_UPLOADS // 200):
            held += await asyncio.gather(*(greedy.hold(start) for _ in range(200)))
        await asyncio.sleep(5)

    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for sent in (1000, 30_000, 600_000):
        with serve(fresh("stalled"), "--browser-burst", "10000", "--address-burst", "10000") as server:
            asyncio.run(stall(server, sent))
            megabytes = peak_mb(server.pid)
        work = f"{STALLED_UPLOADS:,} uploads from one address that stop after {sent // 1000} KB"
        yield Row(work, f"{megabytes:.0f} MB", "512 MB", megabytes <= 512)
