"""Draws the comparison as bars on a logarithmic scale."""

import math

COLOURS = {"kfast": "#1a7f37", "floor": "#8c959f", "tuned": "#54aeff", "kubectl": "#0550ae"}
LEFT, DECADE, BAR, FASTEST = 190, 110, 14, 0.01


def bar_chart(jobs: list[str], seconds_by_side: dict[str, list[float]]) -> str:
    parts = []
    top = 30
    for number, job in enumerate(jobs):
        parts.append(f'<text x="10" y="{top + BAR - 3}" font-weight="bold">{job}</text>')
        for side, times in seconds_by_side.items():
            width = max(math.log10(times[number] / FASTEST), 0.02) * DECADE
            parts.append(
                f'<text x="{LEFT - 6}" y="{top + BAR - 3}" text-anchor="end">{side}</text>'
                f'<rect x="{LEFT}" y="{top}" width="{width:.0f}" height="{BAR - 2}" fill="{COLOURS[side]}"/>'
                f'<text x="{LEFT + width + 6:.0f}" y="{top + BAR - 3}">{times[number]:.2f} s</text>'
            )
            top += BAR
        top += 10
    font = 'font-family="sans-serif" font-size="11"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{top}" {font}>'
    paper = '<rect width="100%" height="100%" fill="white"/>'
    title = f'<text x="{LEFT}" y="18">Wall time, on a logarithmic scale</text>'
    return "\n".join([head, paper, title, *parts, "</svg>\n"])
