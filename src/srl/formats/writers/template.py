"""Compiled templates, which spell a whole batch's arrays as UTF-8 with no object per item.

A field spells item `i` of something: a sentence, a frame, a span or a word. Fields nest, so
`render(Row(Each(start, end, Text(words), " "), "\\n"), count)` is a sentence a line.
"""

from collections.abc import Callable

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM
from cython.cimports.libc.string import memcpy

from srl.syntax.arrays import Flags, Ints
from srl.syntax.frames import Frames
from srl.syntax.strings import Strings

SLACK = cython.declare(cython.Py_ssize_t, 32)  # spare bytes at the end of every buffer
SPILL_BYTES = cython.declare(cython.Py_ssize_t, 4 << 20)


@cython.final
@cython.cclass
class _Buffer:
    data: cython.p_char
    size: cython.Py_ssize_t
    room: cython.Py_ssize_t
    spill: object  # takes what is spelled so far, when that grows large

    def __dealloc__(self) -> None:
        PyMem_Free(self.data)

    @cython.cfunc
    def grow(self, size: cython.Py_ssize_t) -> cython.int:
        if self.spill is not None and self.size > SPILL_BYTES:
            self.spill(self.data[: self.size])  # type: ignore[operator]
            self.size = 0
        room: cython.Py_ssize_t = 2 * (self.size + size + SLACK)
        room = max(room, self.room)
        data: cython.p_char = cython.cast(cython.p_char, PyMem_Realloc(self.data, room))
        if data == cython.NULL:
            raise MemoryError
        self.data, self.room = data, room
        return 0

    @cython.cfunc
    @cython.inline
    def extend(self, size: cython.Py_ssize_t) -> cython.p_char:
        """Where to write `size` more bytes."""
        if self.size + size + SLACK > self.room:
            self.grow(size)
        self.size += size
        return self.data + self.size - size

    @cython.cfunc
    def append(self, text: bytes) -> cython.int:
        memcpy(self.extend(len(text)), cython.cast(cython.p_char, text), len(text))
        return 0

    @cython.cfunc
    @cython.inline
    def copy(self, other: _Buffer, start: cython.Py_ssize_t, n: cython.Py_ssize_t) -> cython.int:
        target: cython.p_char = self.extend(n)
        if n <= 32:  # a copy of fixed size is a few instructions, and the slack makes it safe
            memcpy(target, other.data + start, 32)
        else:
            memcpy(target, other.data + start, n)
        return 0


@cython.cfunc
def _constant(text: str) -> _Buffer:
    buffer: _Buffer = _Buffer()
    buffer.append(text.encode())
    return buffer


@cython.cclass
class Field:
    """Spells nothing."""

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        return 0


@cython.cfunc
def _is_plain(text: str) -> cython.bint:
    c: cython.Py_UCS4
    for c in text:  # noqa: SIM110
        if not ("a" <= c <= "z" or "A" <= c <= "Z" or "0" <= c <= "9" or c in "-_.,"):
            return False
    return True


@cython.final
@cython.cclass
class Text(Field):
    """`escape(spell(strings[i]))`, worked out once for each table entry in use.

    `escape` is not asked about strings of ASCII letters, digits and `-_.,` alone.
    """

    ids: cython.Py_ssize_t[::1]
    bounds: cython.Py_ssize_t[::1]
    spelt: _Buffer

    def __init__(
        self,
        strings: Strings,
        escape: Callable[[str], str] | None = None,
        spell: Callable[[str], str] | None = None,
    ) -> None:
        table = strings.table
        used: cython.Py_ssize_t[::1] = np.bincount(strings.ids, minlength=len(table))
        if used.shape[0] > len(table):
            raise IndexError("an id lies past the table of strings")
        self.ids = np.ascontiguousarray(strings.ids, np.intp)
        self.bounds = np.zeros(len(table) + 1, np.intp)
        self.spelt = _constant("")
        entry: cython.Py_ssize_t
        for entry in range(used.shape[0]):
            if used[entry]:
                text: str = table[entry] if spell is None else spell(table[entry])
                if escape is not None and not (text and _is_plain(text)):
                    text = escape(text)
                self.spelt.append(text.encode())
            self.bounds[entry + 1] = self.spelt.size

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        start: cython.Py_ssize_t = self.bounds[self.ids[i]]
        return out.copy(self.spelt, start, self.bounds[self.ids[i] + 1] - start)


@cython.final
@cython.cclass
class Slice(Field):
    """`escape(texts[i][start[i]:end[i]])`"""

    texts: list[str]
    start: cython.Py_ssize_t[::1]
    end: cython.Py_ssize_t[::1]
    escape: object

    def __init__(
        self, texts: Strings, start: Ints, end: Ints, escape: Callable[[str], str]
    ) -> None:
        self.texts, self.escape = texts.tolist(), escape
        self.start, self.end = np.ascontiguousarray(start), np.ascontiguousarray(end)

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        text: str = self.texts[i][self.start[i] : self.end[i]]
        return out.append(self.escape(text).encode())  # type: ignore[operator]


@cython.final
@cython.cclass
class Number(Field):
    """`values[i]` in decimal."""

    values: cython.Py_ssize_t[::1]

    def __init__(self, values: Ints) -> None:
        self.values = np.ascontiguousarray(values, np.intp)

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        if self.values[i] < 0:
            return out.append(str(self.values[i]).encode())
        value: cython.size_t = self.values[i]
        rest: cython.size_t = value
        size: cython.Py_ssize_t = 1
        while rest >= 10:
            rest //= 10
            size += 1
        digits: cython.p_char = out.extend(size)
        while size:
            size -= 1
            digits[size] = 48 + value % 10
            value //= 10
        return 0


@cython.final
@cython.cclass
class Row(Field):
    """Fields and constant strings, one after another."""

    fields: tuple[Field, ...]
    constants: _Buffer  # one before each field, and one after the last
    bounds: cython.Py_ssize_t[::1]

    def __init__(self, *parts: Field | str) -> None:
        self.constants, fields, bounds = _constant(""), [], [0]
        for part in parts:
            if isinstance(part, Field):
                fields.append(part)
                bounds.append(self.constants.size)
            else:
                self.constants.append(part.encode())
        self.fields = tuple(fields)
        self.bounds = np.array([*bounds, self.constants.size], np.intp)

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        bounds: cython.pointer[cython.Py_ssize_t] = cython.address(self.bounds[0])
        count: cython.Py_ssize_t = self.bounds.shape[0] - 2
        n: cython.Py_ssize_t
        for n in range(count):
            out.copy(self.constants, bounds[n], bounds[n + 1] - bounds[n])
            cython.cast(Field, PyTuple_GET_ITEM(self.fields, n)).put(out, i)
        return out.copy(self.constants, bounds[count], bounds[count + 1] - bounds[count])


@cython.final
@cython.cclass
class Each(Field):
    """`field` for every item from `start[i]` up to `end[i]`, with `separator` between them."""

    start: cython.Py_ssize_t[::1]
    end: cython.Py_ssize_t[::1]
    field: Field
    separator: _Buffer

    def __init__(self, start: Ints, end: Ints, field: Field, separator: str = "") -> None:
        self.start = np.ascontiguousarray(start, np.intp)
        self.end = np.ascontiguousarray(end, np.intp)
        self.field, self.separator = field, _constant(separator)

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        start: cython.Py_ssize_t = self.start[i]
        item: cython.Py_ssize_t
        for item in range(start, self.end[i]):
            if item > start:
                out.copy(self.separator, 0, self.separator.size)
            self.field.put(out, item)
        return 0


@cython.final
@cython.cclass
class RoleCells(Field):
    """Word `i`'s cell in the column of each frame from `frame_from[i]` up to `frame_to[i]`.

    Cells are ` (ARG0*`, ` *` and ` *)`, or with `bio` a tab and `B-ARG0`, `I-ARG0` or `O`.
    Words are to be asked for in order, once.
    """

    frame_from: cython.Py_ssize_t[::1]
    frame_to: cython.Py_ssize_t[::1]
    first_span: cython.Py_ssize_t[::1]
    start: cython.Py_ssize_t[::1]
    end: cython.Py_ssize_t[::1]
    roles: Text
    bio: cython.bint
    edges: cython.Py_ssize_t[::1]  # per frame, its next word at which a span begins or ends

    def __init__(
        self, frame_from: Ints, frame_to: Ints, frames: Frames, roles: Text, bio: bool
    ) -> None:
        arrays = frame_from, frame_to, frames.first_span, frames.start, frames.end
        self.frame_from, self.frame_to, self.first_span, self.start, self.end = [
            np.ascontiguousarray(array, np.intp) for array in arrays
        ]
        self.roles, self.bio = roles, bio
        self.edges = np.zeros(len(frames), np.intp)

    @cython.cfunc
    def put(self, out: _Buffer, i: cython.Py_ssize_t) -> cython.int:
        frame: cython.Py_ssize_t
        span: cython.Py_ssize_t
        for frame in range(self.frame_from[i], self.frame_to[i]):
            if i < self.edges[frame] and not self.bio:
                cell: cython.p_char = out.extend(2)
                cell[0], cell[1] = ord(" "), ord("*")
                continue
            out.extend(1)[0] = ord("\t") if self.bio else ord(" ")
            edge: cython.Py_ssize_t = self.frame_to.shape[0]
            covering: cython.Py_ssize_t = -1
            closing: cython.Py_ssize_t = 0
            for span in range(self.first_span[frame], self.first_span[frame + 1]):
                if self.start[span] > i:
                    edge = min(edge, self.start[span])
                    break
                if self.end[span] > i:
                    covering, edge = span, min(edge, self.end[span] - 1)
                    closing += self.end[span] == i + 1
                    if self.start[span] == i and not self.bio:
                        out.extend(1)[0] = ord("(")
                        self.roles.put(out, span)
            self.edges[frame] = edge
            if not self.bio:
                out.extend(1)[0] = ord("*")
                for span in range(closing):  # noqa: B007
                    out.extend(1)[0] = ord(")")
            elif covering < 0:
                out.extend(1)[0] = ord("O")
            else:
                out.extend(1)[0] = ord("B") if self.start[covering] == i else ord("I")
                out.extend(1)[0] = ord("-")
                self.roles.put(out, covering)
        return 0


def listed(first: Ints, field: Field, separator: str = "") -> Field:
    """`field` for every item of list `i`, given the lists' offsets."""
    return Each(first[: len(first) - 1], first[1:], field, separator)


def at(items: Ints, field: Field) -> Field:
    """`field` for item `items[i]`."""
    return Each(items, items + 1, field)


def when(flags: Flags, *parts: Field | str) -> Field:
    """The parts where `flags[i]` holds, and nothing elsewhere."""
    items = np.arange(len(flags))
    return Each(items, items + flags, Row(*parts))


def render(field: Field, count: int, spill: Callable[[bytes], object] | None = None) -> bytes:
    """Items 0 up to `count`, end to end, less any beginning that was given to `spill`."""
    out: _Buffer = _constant("")
    out.spill = spill
    i: cython.Py_ssize_t
    for i in range(count):
        field.put(out, i)
    return out.data[: out.size]
