"""The README's chart: lanecrypt's speed over the fastest peer's, on a logarithmic scale so that losses show."""

import math

from in_memory import CHAINED, MAIN, PARALLEL, Results
from markdown import ratio

SERIES = [("parallel modes", PARALLEL, "#0b5cad"), ("CBC encryption of one message", [CHAINED], "#8c8c8c")]
LOSS = "#c0392b"
LEVEL, DOUBLING, LONGEST_LOSS, BAR = 150, 80, 50, 16  # in pixels


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{words}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{max(width, 2):.0f}" height="{BAR - 2}" fill="{colour}"/>'


def chart(results: Results) -> str:
    bold = ' font-weight="bold"'
    shapes = [text(12, 24, "lanecrypt's speed on one core, as a multiple of the fastest library's", bold)]
    for number, (label, colour) in enumerate([*((label, colour) for label, _, colour in SERIES), ("slower", LOSS)]):
        shapes += [bar(12 + 250 * number, 36, BAR, colour), text(34 + 250 * number, 48, label)]
    top = y = 66
    for cipher, name in MAIN.items():
        shapes.append(text(12, y + 20, name, bold))
        for _, operations, colour in SERIES:
            ours, peer = results.closest(cipher, operations)
            lead = round(ours.rate / peer.rate, 2)
            length = max(DOUBLING * math.log2(ours.rate / peer.rate), -LONGEST_LOSS)
            shapes.append(bar(LEVEL + min(length, 0), y, abs(length), colour if lead >= 1 else LOSS))
            label = f"{ratio(lead)} {peer.contender}, {ours.rate:,.0f} MB/s"
            shapes.append(text(LEVEL + max(length, 0) + 8, y + 12, label))
            y += BAR
        y += 8
    shapes.append(f'<line x1="{LEVEL}" y1="{top - 4}" x2="{LEVEL}" y2="{y}" stroke="black"/>')
    shapes += [text(LEVEL + DOUBLING * step, y + 16, f"{2**step}×", ' text-anchor="middle"') for step in range(6)]
    frame = f'xmlns="http://www.w3.org/2000/svg" width="800" height="{y + 26}" font-family="sans-serif" font-size="13"'
    return "\n".join([f"<svg {frame}>", '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>", ""])
