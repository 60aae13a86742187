"""Writes the manual pages from the commands' own help: `python man/generate.py`."""

import inspect
import re
from pathlib import Path

import click

from srl.cli import group
from srl.formats import limits
from srl.formats.inputs import INPUTS
from srl.formats.outputs import FORMATS
from srl.systems import SYSTEMS
from srl.version import VERSION

LIBSVM = (
    "A .svm file: a label, then ascending indices from 1. Its side files, FILE.svm.*, hold names, "
    "settings and sentences, so it goes by path and never through a pipe."
)
TABLES = {  # by heading: the option that chooses from it, and its rows
    "INPUTS": ("--input", {name: it.summary for name, it in INPUTS.items()} | {"libsvm": LIBSVM}),
    "FORMATS": ("--format", {name: it.summary for name, it in FORMATS.items()}),
    "SYSTEMS": ("--system", {name: it.summary for name, it in SYSTEMS.items()}),
}
# The inputs of a command although none of its options names them.
IMPLIED = {
    "score": ("conll", "trees"),
    "featurize": ("conll", "libsvm"),
    "prune": ("libsvm",),
    "train-ova": ("libsvm",),
    "coverage": ("libsvm",),
    "cluster": ("trees",),
    "train-parser": ("trees", "conll"),
}
COMPRESSION = "Inputs may be compressed with gzip, bzip2, xz or zstd. Output is UTF-8."
LIMITS = (
    f"A sentence may have {limits.MAX_WORDS:,} words, brackets {limits.MAX_DEPTH:,} deep, tokens "
    f"of {limits.MAX_TOKEN_BYTES:,} bytes, and {limits.MAX_RECORD_BYTES >> 20} MB in all. Past a "
    "limit, that sentence is refused by file and line, and the run goes on."
)
EXIT_STATUS = {
    "0": "Success.",
    "1": "Bad data, or a file that cannot be read or written. Each fault is one line on standard "
    "error. After a damaged sentence, label and parse still write all the others.",
    "2": "Bad usage.",
    "130, 141, 143": "Stopped by Ctrl-C, by a closed pipe or by SIGTERM. An output file that was "
    "not finished is left as it was before the run.",
}
ENVIRONMENT = {
    "NO_COLOR": "If not empty, text output has no colour.",
    "_SRL_COMPLETE": "bash_source, zsh_source or fish_source makes srl print a completion script. "
    'For bash, put this in ~/.bashrc: eval "$(_SRL_COMPLETE=bash_source srl)"',
}


def pages() -> dict[str, str]:
    """Each page's source, by file name."""
    root = click.Context(group, info_name="srl", **group.context_settings)
    commands = {name: group.get_command(root, name) for name in group.list_commands(root)}
    summaries = {name: command.get_short_help_str(200) for name, command in commands.items()}
    overview = {
        "COMMANDS": terms(summaries),
        **{heading: terms(rows) for heading, (_, rows) in TABLES.items()},
        "COMPRESSION": paragraph(COMPRESSION),
        "LIMITS": paragraph(LIMITS),
        "ENVIRONMENT": terms(ENVIRONMENT),
    }
    result = {"srl.1": page(root, overview, [f"srl-{name}" for name in commands])}
    for name, command in commands.items():
        offered = {"--input": IMPLIED.get(name, ())}
        offered |= {it.opts[-1]: getattr(it.type, "choices", ()) for it in command.params}
        tables = {
            heading: terms({key: rows[key] for key in offered.get(option, ())})
            for heading, (option, rows) in TABLES.items()
        }
        context = click.Context(command, root, name)
        result[f"srl-{name}.1"] = page(context, tables, ["srl"])
    return result


def page(context: click.Context, extras: dict[str, list[str]], related: list[str]) -> str:
    command, title = context.command, context.command_path.replace(" ", "-")
    description, examples = [], []
    for text in inspect.cleandoc(f"{command.help}").split("\n\n"):
        if not text.startswith("\b\n"):
            description += paragraph(text)
        elif re.match("\b\nExamples?:\n", text):
            examples += verbatim(text.split("\n", 2)[2])
        else:
            description += verbatim(text.removeprefix("\b\n"))
    options = [p for p in command.get_params(context) if isinstance(p, click.Option)]
    summary = command.get_short_help_str(200).rstrip(".")
    sections = {
        "NAME": [roff(f"{title} - {summary[0].lower()}{summary[1:]}")],
        "SYNOPSIS": [
            f".B {roff(context.command_path)}",
            roff(" ".join(command.collect_usage_pieces(context))),
        ],
        "DESCRIPTION": description,
        "OPTIONS": terms(dict(filter(None, (p.get_help_record(context) for p in options)))),
        "EXAMPLES": examples,
        **extras,
        "EXIT STATUS": terms(EXIT_STATUS),
        "SEE ALSO": [", ".join(f"\\fB{roff(name)}\\fR(1)" for name in related)],
    }
    lines = [
        ".\\\" Generated from the command's help by man/generate.py.",
        f'.TH "{title.upper()}" 1 "" "srl {VERSION}" "srl manual"',
        ".nh",
        ".ad l",
    ]
    for heading, body in sections.items():
        if body:
            lines += [f".SH {heading}", *(body[1:] if body[0] == ".PP" else body)]
    return "\n".join(lines) + "\n"


def paragraph(text: str) -> list[str]:
    return [".PP", prose(text)]


def verbatim(text: str) -> list[str]:
    return [".PP", ".nf", *map(roff, inspect.cleandoc(f"\n{text}").split("\n")), ".fi"]


def terms(meanings: dict[str, str]) -> list[str]:
    return [f".TP\n\\fB{roff(term)}\\fR\n{prose(text)}" for term, text in meanings.items()]


def prose(text: str) -> str:
    return re.sub(r"\\\(ga(.+?)\\\(ga", r"\\fB\1\\fR", roff(" ".join(text.split())))


def roff(line: str) -> str:
    """A line that prints as itself, and can be pasted into a shell."""
    names = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}
    line = "".join(names.get(c, c) if c.isascii() else f"\\[u{ord(c):04X}]" for c in line)
    return f"\\&{line}" if line.startswith(".") else line


if __name__ == "__main__":
    for file_name, source in pages().items():
        Path(__file__).with_name(file_name).write_text(source, encoding="ascii")
