"""What it costs to get pictures onto the wall."""

import json
import random
import sqlite3
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import plot
import walls
from harness import BINARY, WORK, Row, cpu, fresh, measure, query, serve, tilewall, until

FOREVER_MS = 2**60


def fill(tiles: int) -> Iterator[Row]:
    data = walls.large(tiles)
    record = json.loads((data / "fill.json").read_text())
    yield Row(
        f"Fill of {tiles:,} tiles",
        f"{record['seconds'] / 60:.1f} min, {record['cpu'] / 60:.1f} CPU-min",
        "under an hour",
        record["seconds"] < 3600,
    )
    yield Row("Peak memory while filling", f"{record['peak_mb']:.0f} MB", "512 MB", record["peak_mb"] <= 512)
    costs = plot.costs(record["samples"], tiles)
    (WORK / "fill.svg").write_text(plot.svg(costs, tiles))
    yield Row("CPU for a tile, first and last twentieth", f"{costs[0]:.0f} and {costs[-1]:.0f} µs")
    sizes = dict(query(data, "SELECT name, pageno * page_size FROM dbstat, pragma_page_size WHERE aggregate = 1"))
    chunks, packs = sizes.pop("chunks"), [file.stat().st_size for file in data.glob("packs/*.pack")]
    index = sum(sizes.values())
    yield Row(
        "Disk",
        f"{sum(packs) / 1e9:.1f} GB in {len(packs):,} packs, {chunks / 1e9:.1f} GB of chunks, {index / 1e9:.1f} GB of index",
    )
    each = index / query(data, "SELECT pictures FROM chunks ORDER BY id DESC LIMIT 1")[0][0]
    yield Row("Database for a picture with its caption, chunks aside", f"{each:.0f} bytes", "250 bytes", each <= 250)


def verify(tiles: int) -> Iterator[Row]:
    began = time.monotonic()
    seconds, peak = measure([BINARY, "verify", "--data", walls.large(tiles)])
    yield Row(
        "`verify` of the large wall",
        f"sound; {(time.monotonic() - began) / 60:.1f} min, {seconds / 60:.1f} CPU-min, {peak:.0f} MB",
    )


def grid_scan() -> float:
    """The obvious way: ask about each cell from (0, 0) until one is free. CPU seconds for one tile."""
    with closing(sqlite3.connect(fresh("scan") / "grid.sqlite")) as db:
        db.execute("CREATE TABLE tiles (x INTEGER, y INTEGER, PRIMARY KEY (x, y))")
        db.executemany("INSERT INTO tiles VALUES (?, ?)", (divmod(cell, 100) for cell in range(10_000)))
        db.commit()
        began = time.process_time()
        for _ in range(20):
            cell = 0
            while db.execute("SELECT 1 FROM tiles WHERE x = ? AND y = ?", divmod(cell, 100)).fetchone():
                cell += 1
            db.execute("INSERT INTO tiles VALUES (?, ?)", divmod(cell, 100))
            db.commit()
        return (time.process_time() - began) / 20


def add_wishes(data: Path, ids: list[int], batch_size: int) -> None:
    """Makes the pictures, alone or in batches, name one of the newest 1,000. Those are at the edge, where a search has most to do."""
    newest = query(data, "SELECT x, y FROM pictures WHERE status = 'placed' ORDER BY placed_at DESC, id DESC LIMIT 1000")
    with closing(sqlite3.connect(data / "wall.sqlite")) as db, db:
        for picture in ids:
            batch = picture // batch_size
            row = [picture, batch if batch_size > 1 else None, *random.Random(batch).choice(newest)]
            db.execute("INSERT INTO placement_wishes (picture, batch, near_x, near_y) VALUES (?, ?, ?, ?)", row)


def placing(data: Path, batch_size: int | None = None) -> float:
    """The server's CPU seconds for placing one of 10,000 approved tiles. Leases keep the other jobs out of the figure."""
    room = ("--capacity", "1000000000")
    tilewall(data, "import", "--again", "--pending", walls.real_files(), *room)
    ids = [row[0] for row in query(data, "SELECT id FROM pictures WHERE status = 'pending'")]
    if batch_size:
        add_wishes(data, ids, batch_size)
    for name in {"pyramid", "packer", "compactor", *(f"queue/{picture // 2048}" for picture in ids)}:
        query(data, "INSERT OR REPLACE INTO leases VALUES (?, 0, 0, ?)", name, FOREVER_MS)
    with serve(data, *room) as server:
        server.decide(ids, "approve")
        before = cpu(server.pid)
        query(data, "DELETE FROM leases WHERE name LIKE 'queue/%' AND holder = 0")
        until(lambda: not query(data, "SELECT 1 FROM pictures WHERE status = 'approved' LIMIT 1"))
        spent = cpu(server.pid) - before
        server.decide(ids, "erase")
        query(data, "DELETE FROM leases WHERE holder = 0")
        until(lambda: not query(data, "SELECT 1 FROM redraws LIMIT 1"))
    return spent / len(ids)


def placement(tiles: int) -> Iterator[Row]:
    scan = grid_scan()
    small = statistics.median(placing(walls.generated("small", 10_000)) for _ in range(3))
    large = statistics.median(placing(walls.large(tiles)) for _ in range(3))
    yield Row(
        "Placement among 10,000 tiles",
        f"{small * 1e6:.1f} µs; grid scan {scan * 1e3:.0f} ms: {scan / small:,.0f}×",
        "1,000×",
        scan / small >= 1000,
    )
    yield Row(
        "Placement, large wall over small", f"{large * 1e6:.1f} µs: {large / small:.2f}×", "at most 1.5×", large / small <= 1.5
    )
    for work, batch_size in [("with `near`", 1), ("in batches of ten", 10)]:
        small = statistics.median(placing(walls.generated("small", 10_000), batch_size) for _ in range(3))
        large = statistics.median(placing(walls.large(tiles), batch_size) for _ in range(3))
        measured = f"{large * 1e6:.1f} and {small * 1e6:.1f} µs: {large / small:.2f}×"
        yield Row(f"Placement {work}, large wall over small", measured, "at most 1.5×", large / small <= 1.5)


def importing(_tiles: int) -> Iterator[Row]:
    files = walls.real_files()
    names = " ".join(sorted(file.name for file in files.iterdir()))
    ours, theirs = [], []
    for _ in range(3):
        ours.append(measure([BINARY, "import", files, "--data", fresh("imported")]))
        out = fresh("vips")
        join = measure(["vips", "arrayjoin", names, out / "wall.v", "--across", "100"], cwd=files)
        cut = measure(
            [
                "vips",
                "dzsave",
                out / "wall.v",
                out / "wall",
                "--tile-size",
                "512",
                "--overlap",
                "0",
                "--suffix",
                ".jpg[Q=85,subsample_mode=off]",
            ]
        )
        theirs.append((join[0] + cut[0], max(join[1], cut[1])))
    (us, our_peak), (vips, vips_peak) = sorted(ours)[1], sorted(theirs)[1]
    measured = f"{us:.2f} CPU-s, {our_peak:.0f} MB; vips {vips:.1f} CPU-s, {vips_peak:.0f} MB: {vips / us:.1f}× less"
    yield Row("10,000 real files to a durable wall", measured, "4× less CPU", vips / us >= 4)
    tile_bytes = query(WORK / "imported", "SELECT SUM(length - 4) FROM tiles")[0][0]
    added = sum(file.stat().st_size for file in WORK.glob("imported/packs/*.pack")) / tile_bytes - 1
    yield Row(
        "What packs add to real tiles", f"{added:.2%} on {tile_bytes / 10_000:,.0f} bytes a tile", "at most 2%", added <= 0.02
    )
