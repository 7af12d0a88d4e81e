"""What review costs as the queue grows."""

import http.client
import json
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import walls
from harness import Row, Server, cpu, fresh, serve, tilewall

ROUNDS = 15


class Moderator:
    """Uses the API over one connection, as the panel does."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.connection = http.client.HTTPConnection(server.url.removeprefix("http://"))

    def send(self, path: str, body: bytes | None = None, kind: str = "application/json") -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {self.server.token}", "Content-Type": kind}
        self.connection.request("POST" if body else "GET", path, body, headers)
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 400 and b'"blocked"' not in content:
            raise RuntimeError(f"{path}: {content.decode()}")
        return reply.status, content

    def ask(self, path: str, **body: object) -> Any:
        return json.loads(self.send(path, json.dumps(body).encode() if body else None)[1])

    def decide(self, ids: Sequence[int], action: str, block: bool = False) -> None:
        if self.ask("/api/moderation/decisions", ids=ids, action=action, block=block)["skipped"]:
            raise RuntimeError(f"{action} skipped some pictures")

    def load_sheet(self, into: list[int]) -> None:
        into.extend(picture["id"] for group in self.ask("/api/moderation/sheets", take=100)["groups"] for picture in group)
        for picture in into:
            self.send(f"/api/pictures/{picture}/image.png")

    def upload(self, file: Path, fields: Mapping[str, str] | None = None) -> int | None:
        """None if it is refused as blocked."""
        part = "--tilewall-bench\r\nContent-Disposition: form-data; name="
        head = "".join(f'{part}"{name}"\r\n\r\n{value}\r\n' for name, value in (fields or {}).items())
        form = f'{head}{part}"file"; filename="a"\r\n\r\n'.encode() + file.read_bytes() + b"\r\n--tilewall-bench--\r\n"
        status, reply = self.send("/api/pictures", form, "multipart/form-data; boundary=tilewall-bench")
        return int(json.loads(reply)["id"]) if status == 201 else None

    def is_caught(self, file: Path) -> bool:
        picture = self.upload(file)
        return picture is None or self.is_flagged(picture)

    def is_flagged(self, picture: int) -> bool:
        return "resembles_blocked" in self.ask(f"/api/pictures/{picture}")["flags"]

    def cost_ms(self, work: Callable[[], None]) -> float:
        before = cpu(self.server.pid)
        work()
        return (cpu(self.server.pid) - before) * 1000


def review(tiles: int) -> Iterator[Row]:
    """The server's CPU time, as the median of rounds that take turns between the two walls."""
    short, long, copies = fresh("queue-short"), fresh("queue-long"), max(1, min(tiles, 100_000) // 10_000)
    tilewall(short, "import", "--pending", *sorted(walls.real_files().glob("*.png"))[:1000])
    for _ in range(copies):
        tilewall(long, "import", "--again", "--pending", walls.real_files())
    sheets: list[list[float]] = [[], []]
    decisions: list[list[float]] = [[], []]
    with serve(short) as first, serve(long) as second:
        moderators = [Moderator(first), Moderator(second)]
        for _ in range(ROUNDS):
            for index, moderator in enumerate(moderators):
                ids: list[int] = []
                sheets[index].append(moderator.cost_ms(partial(moderator.load_sheet, ids)))
                # A rejection, since an approval would have the workers' time counted with it.
                decisions[index].append(moderator.cost_ms(partial(moderator.decide, ids, "reject")))
                moderator.decide(ids, "undo")
    for work, costs in (("A sheet and its 100 images", sheets), ("A decision on 100 pictures", decisions)):
        few, many = (statistics.median(cost) for cost in costs)
        measured = f"{many:.1f} CPU-ms; with 1,000, {few:.1f}: {many / few:.2f}×"
        yield Row(f"{work}, with {copies * 10_000:,} pending", measured, "at most 1.5×", many <= 1.5 * few)
