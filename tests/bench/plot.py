"""The plot of a tile's cost against the wall's size."""

import itertools
import math

PARTS = 20


def costs(samples: list[tuple[int, float]], tiles: int) -> list[float]:
    """CPU microseconds for a tile in each part of the fill, from samples of (tiles, CPU seconds)."""
    marks = [min(samples, key=lambda sample: abs(sample[0] - tiles * part / PARTS)) for part in range(PARTS + 1)]
    return [(b[1] - a[1]) / (b[0] - a[0]) * 1e6 for a, b in itertools.pairwise(marks) if b[0] > a[0]]


def svg(points: list[float], tiles: int) -> str:
    top = math.ceil(max(points) * 1.2 / 40) * 40
    left, width, base, height = 56, 560, 230, 180
    parts = [
        f'<text x="{left}" y="26" font-weight="600">CPU for each tile (µs), from drawing it to its last pyramid level</text>'
    ]
    for step in range(5):
        y = base - height * step / 4
        parts.append(
            f'<path d="M{left} {y}h{width}" stroke="#e4e4e7"/><text x="{left - 8}" y="{y + 4}" text-anchor="end">{top * step // 4}</text>'
        )
    for step in range(6):
        parts.append(f'<text x="{left + width * step / 5}" y="{base + 20}" text-anchor="middle">{tiles * step / 5e6:g}M</text>')
    parts.append(f'<text x="{left + width / 2}" y="{base + 42}" text-anchor="middle">Tiles on the wall</text>')
    line = " ".join(
        f"{left + width * (n + 0.5) / len(points):.0f},{base - height * cost / top:.1f}" for n, cost in enumerate(points)
    )
    parts.append(f'<polyline points="{line}" fill="none" stroke="#2563eb" stroke-width="2.5" stroke-linejoin="round"/>')
    frame = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 650 285" font-family="sans-serif" font-size="13" fill="#3f3f46">'
    )
    return "\n".join([frame, '<rect width="650" height="285" fill="#fff"/>', *parts, "</svg>\n"])
