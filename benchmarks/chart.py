"""A scatter chart of quality against speed, as SVG. Its colours suit both a light and a dark page."""

from math import ceil, cos, floor, log, pi, sin

WIDTH, HEIGHT = 720, 440
LEFT, RIGHT, TOP, BOTTOM = 52, 708, 12, 392
INK, ACCENT = "#768390", "#d9650d"
LETTER_WIDTH, LINE_HEIGHT = 7.2, 14
# Left, top, right and bottom.
Box = tuple[float, float, float, float]


def quality_against_speed(points: dict[str, tuple[float, float]], highlighted: str, timed_on: str, sets: int) -> str:
    """`points` holds each method's documents a second and its mean F1@10."""
    speeds, qualities = zip(*points.values(), strict=True)
    slowest, fastest = min(speeds) / 1.5, max(speeds) * 1.5
    worst, best = floor(min(qualities) - 0.3), ceil(max(qualities) + 0.3)

    def x_of(speed: float) -> float:
        return LEFT + (RIGHT - LEFT) * log(speed / slowest) / log(fastest / slowest)

    def y_of(quality: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (quality - worst) / (best - worst)

    shapes = []
    for speed in (step * 10**power for power in range(6) for step in (1, 2, 5)):
        if slowest < speed < fastest:
            shapes += [_line(x_of(speed), TOP, x_of(speed), BOTTOM), _text(x_of(speed), BOTTOM + 17, f"{speed:,}")]
    for quality in range(worst + worst % 2, best + 1, 2):
        shapes += [_line(LEFT, y_of(quality), RIGHT, y_of(quality)), _text(LEFT - 14, y_of(quality) + 4, str(quality))]
    shapes.append(_text((LEFT + RIGHT) / 2, HEIGHT - 8, f"Documents a CPU-second on {timed_on} (log scale)"))
    title = _text(0, 0, f"Mean F1@10 over {sets} sets")
    shapes.append(f'<g transform="translate(16 {(TOP + BOTTOM) // 2}) rotate(-90)">{title}</g>')

    places = {name: (x_of(speed), y_of(quality)) for name, (speed, quality) in points.items()}
    taken: list[Box] = [(x - 5, y - 5, x + 5, y + 5) for x, y in places.values()]
    for name, (x, y) in sorted(places.items(), key=lambda place: place[1][1]):
        colour = ACCENT if name == highlighted else INK
        left, top, right, bottom = box = _free_box(x, y, LETTER_WIDTH * len(name), taken)
        taken.append(box)
        near_x, near_y = min(max(x, left), right), min(max(y, top), bottom)
        if abs(near_x - x) + abs(near_y - y) > 12:
            shapes.append(_line(x, y, near_x, near_y, opacity=0.8))
        shapes.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{6 if name == highlighted else 4}" fill="{colour}"/>')
        # Set against the side nearest to its point, since the box's width is only a guess.
        at, anchor = (left, "start") if left > x else (right, "end") if right < x else (x, "middle")
        shapes.append(_text(at, bottom - 3, name, colour, anchor))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="13" role="img">'
    )
    return "\n".join([opening, "<title>Each method's quality against its speed</title>", *shapes, "</svg>\n"])


def _free_box(x: float, y: float, width: float, taken: list[Box]) -> Box:
    """The nearest place for a point's label that is inside the chart and covers nothing."""
    boxes = []
    for distance in range(9, 120, 8):
        for angle in (turn * pi / 4 for turn in (0, 4, 6, 2, 7, 1, 5, 3)):
            middle_x = x + distance * cos(angle) + round(cos(angle)) * width / 2
            middle_y = y + distance * sin(angle) + round(sin(angle)) * LINE_HEIGHT / 2
            boxes.append(
                (middle_x - width / 2, middle_y - LINE_HEIGHT / 2, middle_x + width / 2, middle_y + LINE_HEIGHT / 2)
            )
    inside = [box for box in boxes if box[0] > LEFT and box[1] > 0 and box[2] < WIDTH and box[3] < BOTTOM]
    return min(inside, key=lambda box: sum(_overlap(box, other) for other in taken))


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _line(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.2) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{INK}" stroke-opacity="{opacity}"/>'


def _text(x: float, y: float, text: str, colour: str = INK, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" text-anchor="{anchor}">{text}</text>'
