"""The README's chart."""

from in_memory import CAPS, MAIN, Results
from markdown import ratio

COLOURS = ["#0b5cad", "#6aa7e0", "#8c8c8c"]
LEFT, LONGEST, BAR = 100, 440, 18


def chart(results: Results, cpu: str) -> str:
    groups = {}
    for cipher, name in MAIN.items():
        bars = []
        for cap in results.caps[:2]:
            operation = results.worst_parallel(cipher, cap)
            lead = ratio(results.lead(cipher, operation, cap))
            bars.append((results.ours(cipher, operation, cap).rate, f"lanecrypt, {CAPS[cap]} ({lead})"))
        peer = results.peer(cipher, results.worst_parallel(cipher, results.caps[0]))
        groups[name] = [*bars, (peer.rate, f"{peer.contender}, the fastest peer")]
    scale = LONGEST / max(rate for bars in groups.values() for rate, _ in bars)
    shapes = [f'<text x="12" y="24" font-weight="bold">Parallel modes, MB/s on one core ({cpu})</text>']
    y = 42
    for name, bars in groups.items():
        shapes.append(f'<text x="12" y="{y + 13}" font-weight="bold">{name}</text>')
        for (rate, label), colour in zip(bars, COLOURS[-len(bars) :]):
            shapes.append(f'<rect x="{LEFT}" y="{y}" width="{rate * scale:.0f}" height="{BAR - 2}" fill="{colour}"/>')
            shapes.append(f'<text x="{LEFT + rate * scale + 6:.0f}" y="{y + 13}">{rate:,.0f}: {label}</text>')
            y += BAR
        y += 12
    frame = f'xmlns="http://www.w3.org/2000/svg" width="800" height="{y}" font-family="sans-serif" font-size="13"'
    return "\n".join([f"<svg {frame}>", '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>", ""])
