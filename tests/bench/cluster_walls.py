"""Walls on the PostgreSQL and the S3 that tests/services has started."""

import os
import select
import socket
import subprocess
import threading
import time
import urllib.parse
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from unittest.mock import patch


class Relay:
    """A link to a service, which counts what it carries and can fall silent."""

    def __init__(self, port: int | None) -> None:
        self.gets, self.received, self.silent = 0, 0, False
        self.target = ("127.0.0.1", port or 0)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = int(self.listener.getsockname()[1])
        self.counting = threading.Lock()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            threading.Thread(target=self.carry, args=(self.listener.accept()[0],), daemon=True).start()

    def carry(self, client: socket.socket) -> None:
        with suppress(OSError), client, socket.create_connection(self.target) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select([client, server], [], [])[0][0]).recv(1 << 20):
                with self.counting:
                    self.gets += source is client and data.startswith((b"GET /", b"HEAD /"))
                    self.received += len(data) * (source is server)
                while self.silent:
                    time.sleep(0.01)
                (server if source is client else client).sendall(data)


def psql(url: str, statement: str) -> str:
    return subprocess.check_output(["psql", "-XAtq", "-vON_ERROR_STOP=1", "-c", statement, url], text=True).strip()


@dataclass
class Wall:
    database: str
    store: Relay

    def sql(self, statement: str) -> str:
        return psql(self.database, statement)

    def hold(self, lease: str) -> None:
        """Takes a lease for good, as if from a node that has died."""
        self.sql(f"""INSERT INTO leases VALUES ('{lease}', 1, 1, 1e15)
            ON CONFLICT (name) DO UPDATE SET token = 1, holder = 1, until_ms = 1e15""")


@contextmanager
def new_wall() -> Iterator[Wall]:
    """While it is open, every command is pointed at it."""
    server, name = os.environ["TILEWALL_TEST_POSTGRES"], f"bench_{time.time_ns()}"
    bucket = urllib.parse.urlsplit(os.environ["TILEWALL_TEST_S3"])
    psql(server, f"CREATE DATABASE {name}")
    wall = Wall(urllib.parse.urlsplit(server)._replace(path=name).geturl(), Relay(bucket.port))
    variables = {
        "TILEWALL_DATABASE": wall.database,
        "TILEWALL_STORE": f"s3:/{bucket.path}/{name}",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{wall.store.port}",
        "AWS_ACCESS_KEY_ID": bucket.username,
        "AWS_SECRET_ACCESS_KEY": bucket.password,
    }
    others = {key: value for key, value in os.environ.items() if not key.startswith("AWS_")}
    with patch.dict(os.environ, others | variables, clear=True):
        yield wall
    psql(server, f"DROP DATABASE {name} WITH (FORCE)")
