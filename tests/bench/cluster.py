"""What several nodes on PostgreSQL and S3 cost. Run it with tests/bench/cluster."""

import json
import resource
import socket
import statistics
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import walls
from cluster_walls import Relay, Wall, new_wall
from harness import BINARY, LOCAL, Row, Server, at_random, cpu, fresh, peak_mb, per_cpu_second, serve, tilewall, until

QUEUED = 200_000

# Every 5 ms until the queue is empty: how many connections are waiting for a lock?
WATCH = """CREATE TEMP TABLE seen (at timestamptz, waiting int); SET synchronous_commit = off;"""
SAMPLE = """DO $$ BEGIN
    WHILE EXISTS (SELECT FROM (SELECT id FROM pictures WHERE status = 'approved' ORDER BY id LIMIT 1) AS next) LOOP
        FOR turn IN 1..10 LOOP
            INSERT INTO seen SELECT clock_timestamp(), count(*) FROM pg_stat_activity
                WHERE datname = current_database() AND wait_event_type = 'Lock';
            COMMIT;
            PERFORM pg_sleep(0.005);
        END LOOP;
    END LOOP; END $$"""
SUMMARY = "SELECT extract(epoch FROM max(at) - min(at)), avg(waiting) FROM seen"


def place_queue(wall: Wall, workers: int) -> tuple[float, float]:
    """The seconds that the workers take, and the share of their time in which they wait for locks."""
    data = fresh("node")
    tilewall(data, "token", "add", "first")
    # The pictures have no pixels, so nothing may draw or pack them.
    wall.hold("pyramid")
    wall.hold("packer")
    with ExitStack() as processes:
        for _ in range(workers):
            worker = subprocess.Popen([BINARY, "worker", "--workers", "1", "--data", data], stdout=subprocess.DEVNULL)
            processes.enter_context(worker)
            processes.callback(worker.terminate)
        until(lambda: wall.sql("SELECT count(*) FROM nodes") == str(workers), 0.2)
        wall.sql(f"""INSERT INTO pictures (id, status, width, height, public, created_at)
            SELECT n, 'approved', 1 + (n % 10 = 0)::int, 1 + (n % 10 = 0)::int, 0, 0 FROM generate_series(1, {QUEUED}) AS n;
            ANALYZE pictures""")
        watch = ["psql", "-XAtq", "-vON_ERROR_STOP=1", "-c", WATCH, "-c", SAMPLE, "-c", SUMMARY, wall.database]
        seconds, waiting = map(float, subprocess.check_output(watch, text=True).split("|"))
    if wall.sql("SELECT count(*) FROM tiles") != str(QUEUED // 10 * 13):
        raise RuntimeError("the workers did not place every tile")
    return seconds, waiting / workers


def placement() -> Iterator[Row]:
    for workers in (1, 2, 4, 8):
        with new_wall() as wall:
            seconds, waiting = place_queue(wall, workers)
        measured = f"{QUEUED / seconds:,.0f} pictures a second; {waiting:.2%} of the time waiting for locks"
        yield Row(f"Placement by {workers} worker{'s' * (workers > 1)}", measured, "under 5%", waiting < 0.05)


def view(level: int, left: int, top: int) -> list[str]:
    """A 1920×1080 screen that straddles chunks both ways."""
    return [f"/chunks/{level}/{left + col}/{top + row}.jpg" for row in range(4) for col in range(5)]


VIEWS = [view(0, 0, 0), view(0, 7, 2), view(0, 3, 8), view(1, 0, 0), view(1, 1, 2)]


def cold_views(wall: Wall, name: str, target: float | None) -> Iterator[Row]:
    for cache, flags in (("", ()), (", without the disk cache", ("--disk-cache-mb", "0"))):
        gets = received = 0
        for paths in VIEWS:
            with serve(fresh("node"), *flags) as server, ThreadPoolExecutor(6) as browser:
                wall.store.gets = wall.store.received = 0
                list(browser.map(server.get, paths))
                gets, received = gets + wall.store.gets, received + wall.store.received
        each = gets / sum(map(len, VIEWS))
        row = Row(
            f"Store requests for a cold view of {name}{cache}", f"{each:.2f} a chunk; {received / len(VIEWS) / 1e6:.0f} MB a view"
        )
        yield Row(row.work, row.measured, f"at most {target}", each <= target) if target and not flags else row


def upload(server: Server, file: bytes) -> int:
    head = b'--tilewall-bench\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "multipart/form-data; boundary=tilewall-bench"}
    request = urllib.request.Request(f"{server.url}/api/pictures", head + file + b"\r\n--tilewall-bench--\r\n", headers)
    with LOCAL.open(request) as reply:
        return int(json.load(reply)["id"])


def requests() -> Iterator[Row]:
    with new_wall() as wall:
        walls.of_real_files("node")
        yield from cold_views(wall, "an imported wall", 2)
    with new_wall() as wall:
        with serve(fresh("node")) as server:
            for number, file in enumerate(sorted(walls.real_files().iterdir()), 1):
                server.decide([upload(server, file.read_bytes())], "approve")
                # It stands for the hourly pack, and for the merging of small ones.
                if number % 100 == 0:
                    tilewall(fresh("command"), "compact")
            until(lambda: server.json("/api/wall")["tiles"] == 10_000)
            tilewall(fresh("command"), "compact")
        yield from cold_views(wall, "a wall that grew one upload at a time", None)


def change(server: Server, picture: int, action: str) -> None:
    before = server.json("/api/wall")
    server.decide([picture], action)
    until(lambda: server.json("/api/wall") != before, 0.1)


def listening(server: Server, count: int) -> tuple[float, float]:
    """The CPU seconds of one event to one listener, and the megabytes of a listener."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    before = peak_mb(server.pid)
    with ExitStack() as stack:
        address = ("127.0.0.1", urllib.parse.urlsplit(server.url).port)
        listeners = [stack.enter_context(socket.create_connection(address)) for _ in range(count)]
        for listener in listeners:
            listener.sendall(b"GET /api/events HTTP/1.1\r\nHost: wall\r\n\r\n")
            listener.recv(1 << 16)
        began, actions = cpu(server.pid), ["remove", "undo"] * 5
        for action in actions:
            change(server, 1, action)
            event = b"id: %d\n" % server.json("/api/wall")["version"]
            for listener in listeners:
                while event not in listener.recv(1 << 16):
                    pass
        return (cpu(server.pid) - began) / count / len(actions), (peak_mb(server.pid) - before) / count


def viewers() -> Iterator[Row]:
    with new_wall():
        walls.of_real_files("node")
        with serve(fresh("node")) as server:
            for level, side in enumerate((12, 6, 3)):
                paths, before = (
                    [f"/chunks/{level}/{col}/{row}.jpg" for col in range(side) for row in range(side)],
                    cpu(server.pid),
                )
                size = statistics.mean(len(server.get(path)) for path in paths)
                yield Row(
                    f"A cold chunk of level {level}",
                    f"{(cpu(server.pid) - before) / len(paths) * 1e3:.1f} CPU-ms; {size / 1e3:.0f} KB",
                )
            for work, path in (("A warm chunk", "/chunks/0/%d/%d.jpg"), ("A poll of /api/changes", "/api/changes?since=1&%d%d")):
                path = path.replace("since=1", f"since={server.json('/api/wall')['version']}")
                yield Row(work, f"{1e6 / per_cpu_second(server.pid, server.url, at_random(path, 10, 10)):.0f} CPU-µs")
        with serve(fresh("node")) as server:
            seconds, megabytes = listening(server, 5000)
        yield Row("An event to one of 5,000 listeners", f"{seconds * 1e6:.0f} CPU-µs; {megabytes * 1e3:.0f} KB a listener")


def status(server: Server, path: str) -> int:
    try:
        server.get(path)
    except urllib.error.HTTPError as error:
        return error.code
    return 200


def takedown(first: Server, second: Server) -> float:
    """The seconds until a removal on one node has changed every level on the other."""
    paths = [f"/chunks/{level}/0/0.webp" for level in range(second.json("/api/wall")["levels"])]

    def all_differ(old: list[bytes]) -> bool:
        return all(second.get(path) != image for path, image in zip(paths, old))

    shown, picture = [second.get(path) for path in paths], first.json("/api/tiles/0/0")["id"]
    first.decide([picture], "remove")
    began = time.monotonic()
    until(partial(all_differ, shown))
    seconds = time.monotonic() - began
    hidden = [second.get(path) for path in paths]
    first.decide([picture], "undo")
    until(partial(all_differ, hidden))
    return seconds


def faults() -> Iterator[Row]:
    with new_wall() as wall:
        walls.of_real_files("node")
        with serve(fresh("node")) as first, serve(fresh("other")) as second:
            for name, dead in (("", False), (", while a dead node holds the pyramid's lease", True)):
                times = []
                for _ in range(10):
                    if dead:
                        wall.hold("pyramid")
                    times.append(takedown(first, second))
                yield Row(
                    f"A removal leaves another node's levels{name}, worst of 10", f"{max(times):.2f} s", "2 s", max(times) <= 2
                )
        link = Relay(urllib.parse.urlsplit(wall.database).port)
        with serve(fresh("node"), "--database", wall.database.replace(f":{link.target[1]}/", f":{link.port}/")) as server:
            time.sleep(1)
            waits = []
            for expected in (503, 503, 503, 200):
                link.silent, began = expected == 503, time.monotonic()
                until(partial(lambda code: status(server, "/healthz") == code, expected))
                waits.append(time.monotonic() - began)
        yield Row("A 503 when the database falls silent", f"{waits[0]:.1f} s at first, then {waits[2]:.2f} s")
        yield Row("Ready again when it is back", f"{waits[3]:.1f} s")


BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (placement, requests, viewers, faults)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= BENCHMARKS.keys():
        sys.exit(f"the benchmarks are {', '.join(BENCHMARKS)}")
    print("| Work | Measured | Target |\n|---|---|---|")
    for chosen in sys.argv[1:] or BENCHMARKS:
        for line in BENCHMARKS[chosen]():
            print(f"| {line.work} | {line.measured} | {line.target}{', **missed**' if line.met is False else ''} |", flush=True)
