"""Wrong frames for people, gold above predicted: as text, and as a page."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from html import escape

from srl.evaluation.counts import Report
from srl.evaluation.mistakes import KINDS, JudgedArgument, Mistake, WrongFrame
from srl.evaluation.tables import table
from srl.formats.writers import html
from srl.formats.writers.display import role_family, visible

_CONTEXT = 6  # words shown on each side of a frame
_STYLE = """\
table { border-collapse: collapse; line-height: 1.5; margin: .6rem 0 }
td, th { padding: .1rem 1.2rem .1rem 0; text-align: left }
td + td:not(:last-child), th + th:not(:last-child) { text-align: right }
ul { margin: .2rem 0; line-height: 1.5 }
mark.wrong { outline: 2px dashed hsl(0 75% 50%) }
"""
Marks = Callable[[str, bool], tuple[str, str]]  # around a role's words, by whether it is right


def _marked(
    frame: WrongFrame,
    arguments: list[JudgedArgument] | None,
    marks: Marks,
    spell: Callable[[str], str],
) -> str:
    spans = [(frame.predicate, frame.predicate + 1, "V", True)] * (arguments is not None)
    for it in arguments or ():
        spans += [
            (*piece, "C-" * bool(n) + it.role, it.is_right) for n, piece in enumerate(it.pieces)
        ]
    before, after = defaultdict[int, str](str), defaultdict[int, str](str)
    for start, end, role, is_right in sorted(spans, key=lambda it: it[0] - it[1]):
        opening, closing = marks(role, is_right)
        before[start], after[end - 1] = before[start] + opening, closing + after[end - 1]
    sides = [*(frame.gold or ()), *(frame.predicted or ())]
    bounds = [frame.predicate, *(at for it in sides for piece in it.pieces for at in piece)]
    first, last = max(min(bounds) - _CONTEXT, 0), min(max(bounds) + _CONTEXT, len(frame.words))
    words = " ".join(before[n] + spell(frame.words[n]) + after[n] for n in range(first, last))
    return "... " * (first > 0) + words + " ..." * (last < len(frame.words))


def _described(mistake: Mistake, words: list[str]) -> str:
    kind, gold, predicted = mistake
    if gold and predicted and kind == "role":
        return f'"{gold.text(words)}" is {gold.role}, not {predicted.role}'
    if gold and predicted:
        return f'{gold.role} is "{gold.text(words)}", not "{predicted.text(words)}"'
    argument = gold or predicted
    assert argument is not None
    cause = ("missed, with " if gold else "invented, with ") * (kind == "predicate")
    return f'{cause}{argument.role} "{argument.text(words)}"'


def _outside(report: Report) -> Iterator[str]:
    if found := report.get("not_constituents"):
        yield (
            "Of {missed} missed arguments, {count} ({percent:.1f}%) are no constituent of the "
            "{trees} trees."
        ).format(**found)


def frames_text(frames: Sequence[WrongFrame]) -> Iterator[str]:
    for frame in frames:
        yield visible(f"{frame.where}: sentence {frame.sentence}, {frame.roleset}") + "\n"
        for name, side in (("gold", frame.gold), ("predicted", frame.predicted)):
            marked = _marked(frame, side, lambda role, _: (f"[{role} ", "]"), str)
            yield f"  {name:10} {visible(marked)}\n"
        for mistake in frame.mistakes():
            yield f"  {mistake.kind + ':':10} {visible(_described(mistake, frame.words))}\n"
        yield "\n"


def gains_text(report: Report) -> str:
    rows = ([kind, *row.values()] for kind, row in report["error_kinds"].items())
    return "\n\n".join(
        [table(["Mistake", "count", "F1 if mended", "gain"], rows), *_outside(report)]
    )


def _html(text: str) -> str:
    return escape(visible(text))


def _html_marks(role: str, is_right: bool) -> tuple[str, str]:
    return (
        f'<mark class="{role_family(role)}{" wrong" * (not is_right)}"><bdi>',
        f"</bdi><b>{_html(role)}</b></mark>",
    )


def frames_page(frames: Sequence[WrongFrame], report: Report) -> Iterator[str]:
    yield html.opening("Mistakes in roles", _STYLE)
    yield f"<p>F1 is {report['overall']['f1']:.2f} on {report['sentences']} sentences. "
    yield " ".join([*_outside(report), "Wrong arguments have a dashed outline.</p>\n"])
    yield "<table>\n<tr><th>Mistake<th>Count<th>F1 if mended<th>Gain<th>Meaning\n"
    for kind, row in report["error_kinds"].items():
        yield "<tr><td>{}<td>{count}<td>{f1:.2f}<td>{gain:.2f}<td>{}\n".format(
            kind, KINDS[kind], **row
        )
    yield "</table>\n</header>\n"
    for n, frame in enumerate(frames):
        yield f'<section id="f{n}"><h2><a href="#f{n}">{frame.sentence}</a> '
        yield f"{_html(frame.roleset)}</h2><dl>\n"
        for name, side in (("gold", frame.gold), ("predicted", frame.predicted)):
            yield f"<dt>{name}</dt><dd>{_marked(frame, side, _html_marks, _html)}</dd>\n"
        yield "</dl><ul>\n"
        for mistake in frame.mistakes():
            yield f"<li><b>{mistake.kind}</b>: {_html(_described(mistake, frame.words))}\n"
        yield "</ul></section>\n"
    yield html.FOOTER.decode()
