"""Reports as plain text."""

from collections.abc import Iterable, Sequence

from srl.evaluation.counts import NULL, Report

COUNTS = ("correct", "excess", "missed", "precision", "recall", "f1")


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns, with names on the left and numbers on the right."""
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)]
        ).rstrip()
        for row in cells
    )


def _cell(value: object) -> str:
    text = f"{value:.2f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else ascii(text)  # labels come from users' files


def _counts(title: str, rows: dict[str, Report | None]) -> str:
    shown = ([name, *(row[key] for key in COUNTS)] for name, row in rows.items() if row)
    return table([title, *COUNTS[:-1], "F1"], shown)


def _shares(rows: dict[str, Report | None]) -> str:
    keys = ("correct", "total", "accuracy")
    shown = ([name, *(row[key] for key in keys)] for name, row in rows.items() if row)
    return table(["", "correct", "of", "percent"], shown)


def _confusion(matrix: dict[str, dict[str, int]]) -> str:
    labels = [*sorted({*matrix}.union(*matrix.values()) - {NULL}), NULL]
    rows = (
        [f"{number:2} {gold}", *(matrix.get(gold, {}).get(label, ".") for label in labels)]
        for number, gold in enumerate(labels, 1)
    )
    return table(["gold \\ predicted", *range(1, len(labels) + 1)], rows)


def _roles(report: Report) -> list[str]:
    core = report["core"]
    totals = {
        "Overall": report["overall"],
        "Identification": report["identification"],
        "Core roles": core["overall"],
        "Core identification": core["identification"],
        "Predicates": report.get("predicates"),
    }
    shares = {
        "Classification": report["classification"],
        "Core classification": core["classification"],
        "Perfect propositions": report["perfect"],
        "Senses": report.get("senses"),
    }
    blocks = [_counts("Role", report["roles"]), _counts("", totals), _shares(shares)]
    if "calibration" in report:
        blocks.append(f"Calibration error {report['calibration']['error']:.4f}")
    return blocks


def _trees(report: Report) -> list[str]:
    short, functions = report["short"], report.get("functions", {})
    totals = {
        "Overall": report["overall"],
        "Up to 40 words": short["overall"],
        "With function labels": report.get("with_functions"),
        **{f"{kind.capitalize()} labels": scores for kind, scores in functions.items()},
    }
    shares = {
        "Complete match": report["complete"],
        "Tags": report["tags"],
        "Tags with punctuation": report["all_tags"],
    }
    crossing = report["crossing"]
    return [
        *(_counts(kind.capitalize(), scores["labels"]) for kind, scores in functions.items()),
        _counts("", totals),
        _shares(shares),
        f"Crossing brackets: {crossing['average']:.2f} a sentence, none in "
        f"{crossing['none']:.2f}%, at most two in {crossing['at_most_two']:.2f}%",
    ]


def _comparison(report: Report) -> list[str]:
    comparison = report["comparison"]
    test, bootstrap = comparison["chi_squared"], comparison["bootstrap"]
    return [
        _counts("System", {"PRED": report["overall"], "OTHER": comparison["overall"]}),
        f"PRED - OTHER: {comparison['difference']:+.2f} F1\n"
        f"Paired bootstrap: 95% interval {bootstrap['low']:+.2f} to {bootstrap['high']:+.2f}, "
        f"p = {bootstrap['p']:.2g} ({bootstrap['resamples']} resamples, seed {bootstrap['seed']})\n"
        f"Chi-squared: {test['statistic']:.2f}, df = {test['degrees']}, p = {test['p']:.2g}",
    ]


def _plot(axis: str, top: int, xs: list[float], curves: dict[str, list[float]]) -> str:
    """Curves over 0 to 1, whose points are marked with their names' initials."""
    import plotille

    def tick(value: float, chars: int, delta: float, left: bool = False) -> str:
        return f"{value:{'<' if left else '>'}{chars}.{1 if value > 1.5 else 2}f}"

    figure = plotille.Figure()
    figure.width, figure.height, figure.with_colors, figure.origin = 50, 20, False, False
    figure.x_label, figure.y_label = axis, ", ".join(f"{name[0]}: {name}" for name in curves)
    figure.set_x_limits(0, 1.0001)  # a point on an upper limit would be left out
    figure.set_y_limits(0, top * 1.0001)
    figure.register_label_formatter(float, tick)
    for name, ys in curves.items():
        figure.plot(xs, ys, marker=name[0])
    return "\n".join(
        line.rstrip(" \N{BRAILLE PATTERN BLANK}") for line in figure.show().splitlines()
    )


def _thresholds(report: Report) -> list[str]:
    rows = report["thresholds"]
    drawn = [row for row in rows if row["correct"] + row["excess"]]
    curves = {name: [row[name] for row in drawn] for name in ("precision", "recall")}
    return [
        _counts("Threshold", {f"{row['threshold']:.2f}": row for row in rows}),
        _plot("threshold", 100, [row["threshold"] for row in drawn], curves),
    ]


def _reliability(report: Report) -> list[str]:
    bins = report["calibration"]["bins"]
    keys = ("arguments", "confidence", "correct")
    rows = ([f"{row['from']:.1f} to {row['to']:.1f}", *(row[key] for key in keys)] for row in bins)
    confidence, correct = ([row[key] for row in bins] for key in keys[1:])
    return [
        table(["Bin", *keys], rows),
        _plot("confidence", 1, confidence, {"ideal": confidence, "correct": correct}),
    ]


def score_text(
    report: Report, confusion: bool = False, thresholds: bool = False, reliability: bool = False
) -> str:
    blocks = _roles(report) if "roles" in report else _trees(report)
    if confusion:
        scored = [report] if "roles" in report else report.get("functions", {}).values()
        blocks += [_confusion(scores["confusion"]) for scores in scored]
    if thresholds:
        blocks += _thresholds(report)
    if reliability:
        blocks += _reliability(report)
    if "comparison" in report:
        blocks += _comparison(report)
    if report["unparsed"]:
        blocks.append(f"Sentences left unparsed, with everything missed: {report['unparsed']}")
    return "\n\n".join([*blocks, f"{report['sentences']} sentences, {report['signature']}"])


def coverage_text(report: Report) -> str:
    kinds = ("arguments", "non_arguments")
    rows = (
        [name, *(part[kind] for part in (row, row["as_argument"]) for kind in kinds)]
        for name, row in report["features"].items()
    )
    lines = table(["Features", *["arguments", "non-arguments"] * 2], rows).splitlines()
    title = "Seen in training".rjust(24) + "Seen as an argument".rjust(26)
    total = "Percent of {arguments} argument rows and {non_arguments} others"
    return "\n".join([title.rjust(len(lines[0])), *lines, "", total.format(**report["rows"])])
