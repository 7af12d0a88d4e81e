"""What likes, link cards, feeds and the log cost on a small and on a large wall."""

import http.client
import random
from collections.abc import Iterator
from pathlib import Path

import walls
from filling import FOREVER_MS
from harness import Row, cpu, query, serve

REQUESTS = 100
ROUTES = {
    "The newest five, for the strip": "GET /api/pictures?order=newest&limit=5",
    "A page of this week's popular pictures": "GET /api/pictures?order=popular&period=week",
    "Giving a like": "PUT /api/pictures/{id}/like",
    "The usual wait": "GET /api/wait",
    "A picture's link card, cold": "GET /p/{id}/preview.jpg",
    "The Atom feed": "GET /feed.atom",
    "oEmbed": "GET /oembed?url={url}/p/{id}",
    "A page of the sitemap": "GET /sitemap.xml?page={page}",
    "The sitemap's index": "GET /sitemap.xml",
    "The log, filtered by picture": "GET /api/moderation/log?picture={id}&thumbnails=true",
    "The dashboard's totals": "GET /api/moderation/statistics",
}


def costs(data: Path) -> dict[str, float]:
    """Returns the server's CPU seconds for one request to each route. One picture in five has likes in each period."""
    totals = "SELECT p.id, period.value, 1 + p.id % 97, 1 FROM pictures p, json_each('[0,1,2]') period WHERE status = 'placed'"
    query(data, f"INSERT OR IGNORE INTO popularity {totals} AND p.id % 5 = 0")
    last, spent = query(data, "SELECT MAX(id) FROM pictures WHERE status = 'placed'")[0][0], {}
    # The compactor would merge a generated wall's packs meanwhile.
    query(data, "INSERT OR REPLACE INTO leases VALUES ('compactor', 0, 0, ?)", FOREVER_MS)
    with serve(data, "--likes", "true") as server:
        for name, route in ROUTES.items():
            connection, chance = http.client.HTTPConnection(server.url.removeprefix("http://")), random.Random(name)
            before = cpu(server.pid)
            for picture in chance.sample(range(1, last // 2), REQUESTS):
                method, path = route.format(id=picture, url=server.url, page=1 + picture // 5000).split()
                connection.request(
                    method, path, headers={"Authorization": f"Bearer {server.token}"} if "moderation" in path else {}
                )
                reply = connection.getresponse()
                body = reply.read()
                if reply.status != 200:
                    raise RuntimeError(f"{path} answered {reply.status}: {body!r}")
            spent[name] = (cpu(server.pid) - before) / REQUESTS
    for table in ("likes", "popularity", "rate_limits", "leases"):
        query(data, f"DELETE FROM {table}")
    return spent


def public_routes(tiles: int) -> Iterator[Row]:
    small, large = costs(walls.generated("small", 10_000)), costs(walls.large(tiles))
    for name in ROUTES:
        yield Row(name, f"{large[name] * 1e3:.2f} CPU-ms; small wall {small[name] * 1e3:.2f}: {large[name] / small[name]:.2f}×")
