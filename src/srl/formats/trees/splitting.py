# mypy: disable-error-code="valid-type"
"""Finds where each tree lies among text, failure marks and damaged trees.

A bracket that closes is a piece. Pieces that share a line, or are indented under the first,
make a group. Each piece of a sound group is a sentence, but a stray `)` shows that the whole
group was one damaged tree. Byte 10 is the newline, any byte up to 32 is a space, and 40 and
41 are the brackets.
"""

import cython
import numpy as np

from srl.formats import limits
from srl.formats.records import BLOCK_RECORDS, ROOT_LABELS, Fault
from srl.formats.trees import marks
from srl.syntax.arrays import Ints

WAIT = cython.declare(cython.int, -1)  # the data ends too soon to tell
OTHER = cython.declare(cython.int, 0)
PHRASE = cython.declare(cython.int, 1)
ROOT = cython.declare(cython.int, 2)
BARE_ROOT = cython.declare(cython.int, 3)  # (TOP)

LOOKAHEAD = cython.declare(cython.int, 1 << 14)
GROUP_BYTES = cython.declare(cython.int, 1 << 20)
GROUP_PIECES = cython.declare(cython.int, 1024)
CLAUSE_RUN = cython.declare(cython.int, 4)  # so many unindented siblings are sentences
PHRASE_RUN = cython.declare(cython.int, 200)
OPENING_LINES = cython.declare(cython.int, 20)  # lines of words that may precede the first tree
HABIT = cython.declare(cython.int, 50)  # after so many, any unindented line begins a tree

# Per pair of bytes, whether a scan must look closer. Few pairs of a sound tree are such.
_RARE = np.zeros((256, 256), np.uint8)
_RARE[10, :] = _RARE[40, :33] = _RARE[40, 40:42] = 1
_RARE[list(b"SOO"), list(b"1PT")] = 1  # the ends of root labels
_RARE[ord("B"), ord("-")] = 1  # -LRB-, whose word may be a bare bracket
_STEP = np.array([(byte == 40) - (byte == 41) for byte in range(256)], np.int8)


@cython.final
@cython.cclass
class TreeSplitter:
    """See `records.Splitter`. Positions are kept between calls, relative to the data's front."""

    data: bytes
    text: cython.const[cython.uchar][::1]
    length: cython.Py_ssize_t
    final: cython.bint
    rare: cython.const[cython.uchar][:, ::1]
    step: cython.const[cython.schar][::1]
    record: cython.Py_ssize_t[:, ::1]
    count: cython.Py_ssize_t
    longest: cython.Py_ssize_t
    deepest: cython.Py_ssize_t

    at: cython.Py_ssize_t
    line: cython.Py_ssize_t
    indent: cython.Py_ssize_t  # of this line
    fresh: cython.bint  # nothing but spaces so far on this line
    habit: cython.Py_ssize_t  # rootless trees in a row, or -1 once one had an unindented line
    searched: cython.Py_ssize_t  # a bracket ran this far to a limit; others need not follow it
    skipping: cython.bint  # through the rest of a record that is too long

    grouped: cython.bint  # a group is open
    group_first: cython.Py_ssize_t  # the records from here on may yet become one error
    group_start: cython.Py_ssize_t
    group_line: cython.Py_ssize_t
    group_indent: cython.Py_ssize_t
    margin: cython.Py_ssize_t  # the indent of the last sound group
    spent: cython.bint  # the group needs no more records: it is reported, or an alternative
    clauses: cython.Py_ssize_t  # how many clauses in a row have followed a piece of the group
    sealed: cython.bint  # the last piece had a root, so no clause on a new line belongs to it
    glued: cython.bint  # the next piece began inside a tree that did not close

    prose: cython.bint  # CoreNLP is quoting a sentence, brackets and all
    listed: cython.Py_ssize_t  # trees to come in this n-best list
    scored: cython.bint
    chosen: cython.bint
    has_lists: cython.bint
    from_corenlp: cython.bint
    one_a_line: cython.bint  # the last sound tree stood on one line
    saw_phrase = cython.declare(cython.bint, visibility="readonly")  # a bracket within another
    saw_words = cython.declare(cython.bint, visibility="readonly")  # a line of them
    saw_text = cython.declare(cython.bint, visibility="readonly")

    def __init__(self) -> None:
        self.record = np.zeros((BLOCK_RECORDS + GROUP_PIECES + 2, 4), np.intp)
        self.rare, self.step, self.line, self.fresh = _RARE, _STEP, 1, True
        self.longest, self.deepest = limits.MAX_RECORD_BYTES, limits.MAX_DEPTH

    def split(self, data: bytes, size: int, idle: bool, final: bool) -> tuple[Ints, int, bool]:
        self.data, self.text, self.length, self.final = data, data, len(data), final
        enough: cython.Py_ssize_t = size
        most: cython.Py_ssize_t = BLOCK_RECORDS
        full: cython.bint = False
        while self.at < self.length:
            if self.group_first >= most or (self.at >= enough and self.group_first == self.count):
                full = True
                break
            byte: cython.uchar = self.text[self.at]
            if byte <= 32 or (self.skipping and not self.resumes(self.fresh, self.indent, byte)):
                self.at += 1
                self.line += byte == 10
                self.indent = 0 if byte == 10 else self.indent + (self.fresh and byte <= 32)
                self.fresh = byte == 10 or (self.fresh and byte <= 32)
                if self.count and self.at - self.record[self.count - 1, 1] > GROUP_BYTES:
                    self.group_first = self.count
                continue
            self.skipping = False
            if self.grouped and self.starts_anew(byte):
                self.close_group()
            elif not self.read_item(byte):
                break
        if self.at >= self.length and (idle or final):
            self.group_first = self.count
        return self.hand_over(full)

    def hand_over(self, full: bool) -> tuple[Ints, int, bool]:
        records = np.asarray(self.record)
        found, held = records[: self.group_first].copy(), records[self.group_first : self.count]
        used = int(held[0, 0]) if len(held) else self.at
        records[: len(held)] = held - (used, used, 0, 0)
        self.count, self.group_first = len(held), 0
        self.at -= used
        self.group_start -= used
        self.searched -= used
        return found, used, full

    @cython.cfunc
    def resumes(
        self, fresh: cython.bint, indent: cython.Py_ssize_t, byte: cython.uchar
    ) -> cython.bint:
        """Whether `byte` begins a line that is not indented under the group."""
        return fresh and indent <= self.group_indent and byte != 41

    @cython.cfunc
    def starts_anew(self, byte: cython.uchar) -> cython.bint:
        if self.count - self.group_first >= GROUP_PIECES:
            return True
        if self.glued or byte == 41:
            return False
        return (
            self.resumes(self.fresh, self.indent, byte)
            or self.at - self.group_start > GROUP_BYTES
            or (byte == 40 and (self.clauses >= 2 or self.opening(self.at) >= ROOT))
            or (self.sealed and self.fresh and marks.CLAUSE(self.data, self.at) is not None)
        )

    @cython.cfunc
    def close_group(self) -> cython.void:
        if not self.spent:
            self.margin = self.group_indent
        self.grouped = self.spent = self.sealed = False
        self.group_first = self.count

    @cython.cfunc
    def open_group(self) -> cython.void:
        if self.grouped:
            return
        self.grouped, self.group_start, self.group_line = True, self.at, self.line
        self.group_indent = self.indent
        self.listed = self.listed if self.scored else 0
        self.spent = self.listed > 0 and self.chosen
        self.has_lists |= self.listed > 0
        self.listed -= self.listed > 0
        self.chosen, self.scored, self.prose = True, False, False

    @cython.cfunc
    def add(self, end: cython.Py_ssize_t, fault: cython.Py_ssize_t) -> cython.void:
        if not self.spent:
            self.record[self.count, 0], self.record[self.count, 1] = self.at, end
            self.record[self.count, 2], self.record[self.count, 3] = self.line, fault
            self.count += 1

    @cython.cfunc
    def add_stray(self) -> cython.void:
        self.open_group()
        if not self.spent:
            self.count = self.group_first
            self.add(self.at, Fault.STRAY_BRACKET)
            self.record[self.count - 1, 2] = self.group_line
        self.spent, self.group_first, self.clauses = True, self.count, 0
        self.group_indent = min(self.group_indent, self.margin)

    @cython.cfunc
    def read_item(self, byte: cython.uchar) -> cython.bint:
        """Pass a piece, a stray bracket or text. False if more data is needed first."""
        if byte == 41 and not self.prose:
            return self.read_stray()
        kind: cython.int = self.opening(self.at) if byte == 40 else OTHER
        if kind == OTHER and byte == 40 and not self.prose:
            window: cython.Py_ssize_t = min(self.length, self.at + LOOKAHEAD)
            if not self.final and window == self.length and marks.UNFINISHED(self.data, self.at):
                return False
            if self.grouped or marks.SHALLOW_TREE(self.data, self.at, window):
                kind = PHRASE
        if kind == WAIT:
            return False
        return self.read_text() if kind == OTHER else self.read_piece(kind >= ROOT)

    @cython.cfunc
    def read_stray(self) -> cython.bint:
        end: cython.Py_ssize_t = self.at + 1
        if self.fresh and (closers := marks.CLOSERS(self.data, self.at)):
            end = closers.end()
            if end == self.length and not self.final:
                return False
            self.glued = end < self.length and self.text[end] == 40
            if self.glued and self.grouped and self.indent <= self.group_indent:
                self.close_group()  # it belongs with what follows
        self.add_stray()
        self.at, self.fresh = end, False
        return True

    @cython.cfunc
    def opening(self, start: cython.Py_ssize_t) -> cython.int:
        """What the bracket at `start` opens, by its label and by what follows that."""
        stop: cython.Py_ssize_t = min(self.length, start + LOOKAHEAD)
        label: cython.Py_ssize_t = start + 1
        while label < stop and self.text[label] <= 32:
            label += 1
        at: cython.Py_ssize_t = label
        while at < stop and self.text[at] > 32 and self.text[at] | 1 != 41:
            at += 1
        size: cython.Py_ssize_t = at - label
        while at < stop and self.text[at] <= 32:
            at += 1
        child: cython.Py_ssize_t = at + 1
        if at < stop and self.text[at] == 40:
            while child < stop and self.text[child] > 32 and self.text[child] | 1 != 41:
                child += 1
        if at >= stop or (self.text[at] == 40 and child >= stop):
            return WAIT if stop == self.length and not self.final else OTHER
        if self.text[at] | 1 != 41 or 97 <= self.text[label] <= 122:
            return OTHER
        if self.text[at] == 40 and child > at + 1 and self.text[child] == 41:
            return PHRASE if size else OTHER  # (NNP (CNN)), but not ((laughs))
        if self.data[label : label + size] in ROOT_LABELS:
            return ROOT if self.text[at] == 40 else BARE_ROOT
        return PHRASE if self.text[at] == 40 else OTHER

    @cython.cfunc
    def read_text(self) -> cython.bint:
        """Pass the rest of the line, or the prefix before a tree on it."""
        if self.data.startswith(marks.FAILURE, self.at):
            self.open_group()
            self.add(self.at, Fault.NONE)
            self.at, self.fresh, self.glued = self.at + len(marks.FAILURE), False, False
            return True
        stop: cython.Py_ssize_t = min(self.length, self.at + self.longest)
        newline: cython.Py_ssize_t = self.data.find(b"\n", self.at, stop)
        end: cython.Py_ssize_t = stop if newline < 0 else newline
        tree = marks.AFTER_PREFIX(self.data, self.at + 1, min(end + 1, stop))
        if tree is not None:
            end = tree.start()
        elif newline < 0 and stop == self.length and not self.final:
            return False
        text = self.data[self.at : end]
        if marks.CORENLP(text):
            self.prose = self.from_corenlp = True
        elif self.prose:
            pass
        elif tree is None and self.fresh and (header := marks.NBEST(text)):
            self.listed, self.chosen, self.scored = int(header[1]), False, False
            if not self.listed and (self.has_lists or b"\t" in text):  # `0 errors` alone is prose
                self.open_group()
                self.add(self.at, Fault.NONE)
        elif marks.SCORES(text):
            self.scored = True
        elif tree is None and marks.BEHEADED(text):
            self.open_group()
        elif text.count(b")") > text.count(b"(") and (self.grouped or marks.DEBRIS(text)):
            self.add_stray()
        elif tree is None and self.fresh and not self.from_corenlp and marks.PLAIN_LINE(text):
            if not self.read_words(end):
                return False
            self.saw_words = True
        self.at, self.fresh, self.glued, self.saw_text = end, False, False, True
        return True

    @cython.cfunc
    def read_words(self, end: cython.Py_ssize_t) -> cython.bint:
        """Among trees that stand one a line, a line of words is a sentence that has no tree."""
        if self.one_a_line or (not self.saw_phrase and self.line <= OPENING_LINES):
            stop: cython.Py_ssize_t = min(self.length, end + LOOKAHEAD)
            ahead = self.data[end:stop] + b"\n" * (self.final or stop == end + LOOKAHEAD)
            following = marks.NEXT_LINE(ahead)
            tree = following if self.one_a_line else marks.TREE_AHEAD(ahead)
            is_known = tree or (
                not self.one_a_line and (b"\n\n" in ahead or marks.PAST_TREE(ahead))
            )
            if not (is_known or self.final or stop == end + LOOKAHEAD):
                return False
            is_echo = following and marks.is_echo(self.data[self.at : end], following[1])
            if not is_echo and (
                self.one_a_line or (tree and tree[1].count(b"(") == tree[1].count(b")"))
            ):
                self.open_group()
                self.add(end, Fault.PLAIN_WORDS)
        return True

    @cython.cfunc
    def read_piece(self, rooted: cython.bint) -> cython.bint:
        """Pass a bracket up to where it closes, or to where the next tree shows that it won't."""
        text, rare, step = self.text, self.rare, self.step
        stop: cython.Py_ssize_t = min(self.length, self.at + self.longest)
        margin: cython.Py_ssize_t = self.group_indent if self.grouped else self.indent
        at: cython.Py_ssize_t = self.at + 1
        depth: cython.Py_ssize_t = 1
        roots: cython.Py_ssize_t = rooted  # how many root labels the piece began with
        judged: cython.Py_ssize_t = self.at  # the last of them
        line: cython.Py_ssize_t = self.line
        indent: cython.Py_ssize_t = self.indent
        resume: cython.Py_ssize_t = -1  # the first line that is not indented under this one
        resume_line: cython.Py_ssize_t = 0
        resume_indent: cython.Py_ssize_t = 0
        doubt: cython.Py_ssize_t = (
            -1
        )  # a bracket with no label: the next tree, unless this one closes
        doubt_line: cython.Py_ssize_t = 0
        doubt_indent: cython.Py_ssize_t = 0
        level: cython.Py_ssize_t = -1  # the depth where the last such line began
        clauses: cython.int = 0
        phrases: cython.int = 0
        unindented: cython.bint = False  # such lines are this tree's own
        fault: cython.Py_ssize_t = 0
        inner: cython.bint = False
        while True:
            while at + 1 < stop:
                depth += step[text[at]]
                if depth == 0 or rare[text[at], text[at + 1]]:
                    break
                at += 1
            else:
                if at < stop and depth + step[text[at]] == 0:
                    at += 1
                    break
                if stop == self.length and stop - self.at < self.longest and not self.final:
                    return False
                line += at < stop and text[at] == 10
                at, fault = stop, Fault.CUT_OFF
                if stop - self.at == self.longest and (resume < 0 or unindented):
                    fault = Fault.RECORD_TOO_LONG
                break
            at += 1
            if depth == 0:
                break
            kind: cython.int
            if text[at - 1] == 10:
                line, indent = line + 1, 0
                while at < stop and text[at] <= 32 and text[at] != 10:
                    at, indent = at + 1, indent + 1
                if at == stop or indent > margin or text[at] in (10, 41, 0xC2):  # or U+00A0
                    continue
                if resume < 0:
                    resume, resume_line, resume_indent = at, line, indent
                kind = self.opening(at) if text[at] == 40 else OTHER
                if kind == WAIT:
                    return False
                if kind >= ROOT or self.data.startswith(marks.FAILURE, at):
                    fault = Fault.CUT_OFF
                    break
                clause: cython.bint = marks.CLAUSE(self.data, at) is not None
                clauses = (clauses if depth == level else 0) + 1 if clause else 0
                phrases = phrases + 1 if depth == level else 1
                level = depth
                unindented |= rooted and text[at] == 40 and not clause
                if (
                    clauses > CLAUSE_RUN
                    or phrases > PHRASE_RUN
                    or (depth > self.deepest and not unindented)
                    or at < self.searched
                    or (self.habit >= HABIT and self.breaks_habit(rooted, clause, resume))
                ):
                    fault, unindented = Fault.CUT_OFF, False
                    break
            elif text[at - 1] == 66:  # the B of -LRB-
                if at + 2 < stop and text[at + 2] | 1 == 41 and at >= self.at + 5:
                    at += 3 * self.data.startswith((b"(-LRB- ()", b"(-RRB- )"), at - 5)
            elif text[at - 1] == 40 and self.data.startswith(marks.BRACKET_LEAVES, at - 1, stop):
                at, depth = at + 4, depth - 1
            elif text[at - 1] == 40 and text[at] == 41:
                if not self.final and self.data[at - 1 : at + 4] in (b"() ", b"() )"):
                    return False  # the start of such a leaf
            else:
                bracket: cython.Py_ssize_t = at - 1
                while text[bracket] != 40 and bracket > max(at - 6, self.at):
                    bracket -= 1
                kind = self.opening(bracket) if text[bracket] == 40 else OTHER
                if kind == WAIT:
                    return False
                if kind == ROOT and bracket > judged and self.is_inner_root(bracket):
                    if depth == roots + 1 and self.data.find(b")", judged, bracket) < 0:
                        roots, judged = roots + 1, bracket
                    elif marks.NAMED(self.data, bracket) or bracket < self.searched:
                        at, fault, inner = bracket, Fault.CUT_OFF, True
                        break
                    elif doubt < 0:
                        doubt, doubt_line, doubt_indent = bracket, line, indent
        if fault and doubt >= 0 and (resume < 0 or doubt < resume or unindented):
            self.searched = max(self.searched, at)
            at, line, indent, fault, inner = doubt, doubt_line, doubt_indent, Fault.CUT_OFF, True
        elif fault and resume >= 0 and not unindented:
            if depth > self.deepest or at - self.at == self.longest:
                self.searched = max(self.searched, at)
            at, line, indent, inner = resume, resume_line, resume_indent, False
        if self.data.find(b"(", self.at + 1, at) >= 0:
            self.saw_phrase = True
            self.one_a_line = self.one_a_line if fault else line == self.line
        self.sealed = rooted and not fault and at > self.at + len("(VROOT )")
        if self.sealed and self.habit > 0:
            self.habit = 0
        elif not fault and 0 <= self.habit < HABIT:
            self.habit = self.habit + 1 if resume < 0 else -1
        follows: cython.bint = not self.fresh and (self.grouped or self.clauses > 0)
        self.clauses = self.clauses + 1 if follows and marks.CLAUSE(self.data, self.at) else 0
        self.open_group()
        self.add(self.at if fault else at, fault)
        self.skipping = fault != 0 and fault == Fault.RECORD_TOO_LONG
        if self.skipping:
            self.spent, self.group_first = True, self.count
        self.fresh = fault != 0 and not inner and not self.skipping
        self.at, self.line, self.indent, self.glued = at, line, indent, inner
        return True

    @cython.cfunc
    def is_inner_root(self, bracket: cython.Py_ssize_t) -> cython.bint:
        """A root with no label may be a stray `(`, so it counts only in a tree that has one."""
        if marks.NAMED(self.data, bracket):
            return True
        return not marks.NAMED(self.data, self.at) and marks.NESTED(self.data, bracket) is not None

    @cython.cfunc
    def breaks_habit(
        self, rooted: cython.bint, clause: cython.bint, second_line: cython.Py_ssize_t
    ) -> cython.bint:
        """Among rootless trees that are indented, whether an unindented line is the next tree."""
        if rooted and marks.NAMED(self.data, self.at):
            return False
        return clause or self.data.find(b"(", self.at + 1, second_line) >= 0
