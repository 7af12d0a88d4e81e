"""How well blocked photographs are flagged after an edit, how many unrelated pictures are, and what screening costs.

`PHOTOS` names a folder of JPEG photographs, which is split in two by taking alternate names. The first half fills the
blocklist: each photograph once, and then as many random, overlapping windows as are needed. The second half is uploaded, both
as unrelated pictures and as copies, and so are 50 photographs from Debian's packages.

The thresholds were tuned on the first half of 300 photographs from ImageNet. The rule that tells drawings from photographs, and
the number of candidates, were chosen on both halves. Debian's photographs were never used for tuning.
"""

import itertools
import os
import random
import statistics
import struct
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import walls
from copies import share_of
from harness import WORK, Row, cpu, fresh, query, serve, tilewall, until
from moderation import Moderator

UNRELATED_WINDOWS = 600
EMOJI = 300
# Each package's folder of photographs. `ABSTRACT` is the one file among them that is no photograph.
DEBIAN_FOLDERS = {
    "lomiri-wallpapers-16.04": "backgrounds",
    "mate-backgrounds": "backgrounds/mate/nature",
    "palapeli-data": "palapeli/collection",
    "tuxpaint-data": "tuxpaint/templates",
}
ABSTRACT = "umang_by_Abhishek_Mudgal.jpg"
COMBINED = "turned or flipped, zoomed and brightened"
FLIPS_AND_TURNS = list(itertools.product((False, True), range(4)))


@dataclass(frozen=True)
class Upload:
    """A file and the cropper's state. The window is in fractions of the file as it is stored."""

    file: Path
    window: tuple[float, float, float, float]
    tiles: tuple[int, int] = (1, 1)
    flip: bool = False
    quarters: int = 0

    def fields(self) -> dict[str, str]:
        x, y, width, height = self.window
        x = 1 - x - width if self.flip else x
        for _ in range(self.quarters):
            x, y, width, height = 1 - y - height, x, height, width
        across, down = self.tiles[::-1] if self.quarters % 2 else self.tiles
        turn = {"flip": str(self.flip).lower(), "rotate": str(90 * self.quarters)}
        return {"crop": f"{x:.6f},{y:.6f},{width:.6f},{height:.6f}", "width": str(across), "height": str(down), **turn}

    def zoomed(self, side: float, across: float, down: float) -> "Upload":
        """Keeps `side` of the window's width and height, at a position from 0 to 1 along each axis."""
        x, y, width, height = self.window
        return replace(
            self, window=(x + across * (1 - side) * width, y + down * (1 - side) * height, side * width, side * height)
        )


def filling(file: Path, tiles: tuple[int, int]) -> Upload:
    """The largest centred window with the footprint's shape, which is what the cropper's Fill gives."""
    ratio = photo_ratio(file) * tiles[1] / tiles[0]
    width, height = min(1, 1 / ratio), min(1, ratio)
    return Upload(file, ((1 - width) / 2, (1 - height) / 2, width, height), tiles)


def photo_ratio(file: Path) -> float:
    width, height = subprocess.check_output(["vipsheader", file], text=True).split(": ")[1].split()[0].split("x")
    return int(width) / int(height)


def debian_photographs() -> list[Path]:
    """Returns the photographs, reduced to at most 640 px."""
    folder = WORK / "debian-photographs"
    if not (folder / "chosen").exists():
        subprocess.run(["apt-get", "download", "-qq", *DEBIAN_FOLDERS], cwd=fresh(folder.name), check=True, stdout=2)
        files = []
        for package, path in DEBIAN_FOLDERS.items():
            subprocess.run(["dpkg-deb", "-x", next(folder.glob(f"{package}_*.deb")), folder / package], check=True)
            files += [file for file in (folder / package / "usr/share" / path).glob("*.jpg") if file.name != ABSTRACT]
        (folder / "chosen").mkdir()
        subprocess.run(["vipsthumbnail", *files, "--size", "640>", "-o", folder / "chosen/%s.jpg[Q=90,strip]"], check=True)
    return sorted((folder / "chosen").iterdir())


def windows_of(files: Sequence[Path], count: int, chance: random.Random) -> Iterator[Upload]:
    for file in itertools.islice(itertools.cycle(files), count):
        width, height = chance.uniform(0.3, 0.8), chance.uniform(0.3, 0.8)
        yield Upload(file, (chance.uniform(0, 1 - width), chance.uniform(0, 1 - height), width, height))


def window_files(files: Sequence[Path], count: int) -> Path:
    """A folder of random 96×72 windows of the photographs, each of 35% to 80% of the shorter side. Importing them is quick."""
    folder, chance, scaled = fresh("windows"), random.Random(1), []
    ppm = folder / "scaled.ppm"
    for file, side in itertools.product(files, (120, 160, 208)):
        size = f"10000x{side}" if photo_ratio(file) > 1 else f"{side}x10000"
        subprocess.run(["vipsthumbnail", file, "--size", size, "-o", f"{ppm}[strip]"], check=True)
        _, dimensions, _, pixels = ppm.read_bytes().split(b"\n", 3)
        width, height = map(int, dimensions.split())
        if len(pixels) == 3 * width * height:
            scaled.append((pixels, width, height))
    ppm.unlink()
    for number in range(count):
        pixels, width, height = chance.choice(scaled)
        left, top = chance.randint(0, width - 96), chance.randint(0, height - 72)
        rows = [pixels[3 * (y * width + left) : 3 * (y * width + left + 96)] for y in range(top, top + 72)]
        # Reversing the bytes gives the order of a BMP, and mirrors the window.
        header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + 3 * 96 * 72, 54, 40, 96, 72, 1, 24)
        (folder / f"{number:05}.bmp").write_bytes(header + b"".join(rows)[::-1])
    return folder


def brightened(file: Path) -> Path:
    """A JPEG with every value 30% higher, up to white."""
    copy = WORK / "brightened" / file.name
    if not copy.exists():
        subprocess.run(["vips", "linear", file, f"{copy}[Q=85]", "1.3", "0", "--uchar"], check=True)
    return copy


def edits_of(original: Upload, chance: random.Random) -> dict[str, Upload]:
    zoomed = original.zoomed(chance.uniform(0.8, 1), chance.random(), chance.random())
    flip, quarters = chance.choice(FLIPS_AND_TURNS[1:])
    return {
        "flipped": replace(original, flip=True, quarters=chance.choice((0, 2))),
        "turned": replace(original, quarters=chance.randint(1, 3)),
        "zoomed by up to 20%, at any offset": zoomed,
        "zoomed by 20% into a corner": original.zoomed(0.8, chance.randint(0, 1), chance.randint(0, 1)),
        "brightened by 30%": replace(original, file=brightened(original.file)),
        COMBINED: replace(zoomed, file=brightened(original.file), flip=flip, quarters=quarters),
    }


class Screener:
    """Uploads and blocks pictures, and reads what the server has matched."""

    def __init__(self, moderator: Moderator, data: Path) -> None:
        self.moderator, self.data = moderator, data

    def send(self, uploads: Sequence[Upload | Path]) -> list[int | None]:
        """Returns once every upload has been screened. A refused upload has no id."""
        send = self.moderator.upload
        ids = [send(it) if isinstance(it, Path) else send(it.file, it.fields()) for it in uploads]
        self.settle()
        return ids

    def settle(self) -> None:
        work = "SELECT 1 FROM derivations UNION ALL SELECT 1 FROM blocklist WHERE screening <> 'done' LIMIT 1"
        until(lambda: not query(self.data, work), pause=0.2)
        # The server may have closed the idle connection. The next request opens another.
        self.moderator.connection.close()

    def reject(self, ids: Sequence[int | None], block: bool = False) -> None:
        for start in range(0, len(ids), 500):
            chosen = [picture for picture in ids[start : start + 500] if picture]
            self.moderator.ask("/api/moderation/decisions", ids=chosen, action="reject", block=block)
        self.settle()

    def flags(self, uploads: Sequence[Upload | Path]) -> list[bool]:
        ids = self.send(uploads)
        flags = [picture is None or self.moderator.is_flagged(picture) for picture in ids]
        self.reject(ids)
        return flags

    def caught(self, ids: Sequence[int | None], originals: Sequence[int | None]) -> list[bool]:
        """A copy counts only if it was refused or is matched with its own original."""
        matches = set(query(self.data, "SELECT r.picture, b.picture FROM resemblances r JOIN blocklist b ON b.id = r.block"))
        self.reject(ids)
        return [copy is None or (copy, original) in matches for copy, original in zip(ids, originals)]

    def fingerprinting_ms(self, uploads: Sequence[Upload]) -> float:
        """The server's CPU time for each upload, when all of them are fingerprinted and screened again from the queue."""
        ids = self.send(uploads)
        before = cpu(self.moderator.server.pid)
        query(self.data, "DELETE FROM likenesses WHERE picture BETWEEN ? AND ?", ids[0], ids[-1])
        queue = "INSERT INTO derivations (recipe, urgent, first_picture, last_picture, queued_ms) VALUES ('likeness', 1, ?, ?, 0)"
        query(self.data, queue, ids[0], ids[-1])
        self.settle()
        spent = cpu(self.moderator.server.pid) - before
        self.reject(ids)
        return 1000 * spent / len(ids)


def false_flags(what: str, flags: Sequence[bool], blocked: int, most: float) -> Row:
    return Row(
        f"{what}, flagged against {blocked:,} blocked windows of other photographs",
        share_of(flags),
        f"{most:.1%}",
        statistics.fmean(flags) <= most,
    )


def copies_flagged(screener: Screener, name: str, originals: Sequence[Upload]) -> Iterator[Row]:
    def row(kind: str, copies: Sequence[int | None]) -> Row:
        caught = screener.caught(copies, ids)
        return Row(f"{name}, {kind}, flagged", share_of(caught), "95%", statistics.fmean(caught) >= 0.95)

    chance, ids = random.Random(1), screener.send(originals)
    edits = [edits_of(original, chance) for original in originals]
    early = screener.send([copies[COMBINED] for copies in edits])
    screener.reject(ids, block=True)
    yield row(f"{COMBINED}, and sent before the block", early)
    for kind in edits[0]:
        yield row(kind, screener.send([copies[kind] for copies in edits]))


def on_wall(
    name: str,
    flags: Sequence[str],
    shapes: Sequence[tuple[int, int]],
    sets: Mapping[str, Sequence[Path]],
    blocked_files: Sequence[Path],
) -> Iterator[Row]:
    """`shapes` are the footprints that the photographs of each set take in turn."""
    data, chance = fresh("edited"), random.Random(1)
    originals = {
        f"{name}: {source}": [filling(file, tiles) for file, tiles in zip(files, itertools.cycle(shapes))]
        for source, files in sets.items()
    }
    everything = [upload for uploads in originals.values() for upload in uploads]
    windows = list(windows_of([upload.file for upload in everything], UNRELATED_WINDOWS, chance))
    tilewall(data, "import", "--pending", "--again", *flags, *blocked_files)
    others = [picture for (picture,) in query(data, "SELECT id FROM pictures ORDER BY id")]
    with serve(data, *flags) as server:
        screener = Screener(Moderator(server), data)
        screener.reject(others)
        unscreened_ms = screener.fingerprinting_ms(everything)
        for start, blocked, most in ((0, 400, 0.005), (400, 10_000, 0.02)):
            screener.reject(others[start:blocked], block=True)
            for source, uploads in [*originals.items(), (f"{name}: windows of both", windows)]:
                yield false_flags(source, screener.flags(uploads), blocked, most)
        yield false_flags(f"{name}: emoji", screener.flags(chance.sample(walls.twemoji(), EMOJI)), 10_000, 0.02)
        cost = screener.fingerprinting_ms(everything) - unscreened_ms
        measured = f"{cost:.1f} CPU-ms more than the {unscreened_ms:.1f} of fingerprinting it with an empty blocklist"
        yield Row(f"{name}: screening one upload against 10,000 blocked", measured, "under 5", cost < 5)
        for source, uploads in originals.items():
            yield from copies_flagged(screener, source, uploads)


def edited_copies(_tiles: int) -> Iterator[Row]:
    if "PHOTOS" not in os.environ:
        yield Row("Edited copies of blocked photographs", "Skipped: set PHOTOS to a folder of JPEG photographs")
        return
    photos = sorted(Path(os.environ["PHOTOS"]).glob("*.jpg"))[:800]
    tuning, sets = photos[0::2], {"the second half": photos[1::2], "Debian's photographs": debian_photographs()}
    blocked_files = [*tuning, window_files(tuning, 10_000 - len(tuning))]
    fresh("brightened")
    yield from on_wall("Tiles only", [], [(1, 1), (1, 1), (2, 2), (3, 2)], sets, blocked_files)
    yield from on_wall("Full pictures", ["--keep-pixels", "4096"], [(2, 2), (3, 2)], sets, blocked_files)
