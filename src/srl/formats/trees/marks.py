"""Patterns that tell trees, and the remains of trees, from the text around them."""

import re

_LABEL = rb"[^\0- ()a-z]{1,40}+"
FAILURE = b"SENTENCE_SKIPPED_OR_UNPARSABLE"
BRACKET_LEAVES = (b"(( ()", b"() ))")  # a bracket as both tag and word, as old benepar writes it
CLAUSE = re.compile(rb"\((?:S|SINV|SQ|SBARQ?|FRAG)[\0- (-]").match

# A bracket that has a label, and one that opens straight into another.
NAMED = re.compile(rb"\( *+[^\0- ()]").match
NESTED = re.compile(rb"\( *+\(").match

# The first line of a tree that has lost its first bracket: TOP (S
BEHEADED = re.compile(rb"%s(?: \(%s)*+[\0- ]*+\Z" % (_LABEL, _LABEL)).match

# A tree with no bracket as its first child: (NN rice), (S The cook, or one cut off there.
SHALLOW_TREE = re.compile(
    rb"\((?:%s[\0- ]++[^\0- ()]++[\0- ]*+\)|(?:TOP|ROOT|S1?|NP|VP)[\0- ]|%s[\0- ]*+\Z|[\0- ]*+\Z)"
    % (_LABEL, _LABEL)
).match
UNFINISHED = re.compile(rb"\([^\0- ()]*+[\0- ]*+[^\0- ()]*+[\0- ]*+\Z").match

# A tree after a score or an id. It must be unmistakable, since prose has brackets too.
AFTER_PREFIX = re.compile(
    rb"\((?:[ \t]*+(?:%s[ \t]*+)?\((?:%s[\0- (]|\)\))|(?:TOP|ROOT|S1)\r?\n)" % (_LABEL, _LABEL)
).search

# The end of a tree whose beginning is lost: cook)))
DEBRIS = re.compile(rb"(?:^|(?:^|\()%s )[^\0- ()]*+\) ?\)[\0- )]*+\Z" % _LABEL).search
CLOSERS = re.compile(rb"[ )]{1,1000}+").match

# What parsers print around their trees. An n-best list begins with a count and an id.
CORENLP = re.compile(rb"Sentence #\d+ \(\d+ tokens").match
NBEST = re.compile(rb"(\d{1,6})[ \t]++[^\0- ()-][^\0- ()]*+[\0- ]*+\Z").match
SCORES = re.compile(rb"(?:[-+]?(?:\d[\d.eE+-]*+|inf|nan)[\0- ]*+)++\Z").match


# A line of words, as a parser leaves when it gives up; not a comment, a heading or an id.
PLAIN_LINE = re.compile(
    rb"(?!\*x\*|[#<%;]|//|[A-Za-z_-]*+[ #:=]*+[\d_-]++[\0- ]*+\Z)"
    rb"(?=.*?[A-Za-z\x80-\xff]).*[^\0- :][\0- ]*+\Z"
).match
# The next line that is not blank; and, after any more lines of words, a tree on one line.
NEXT_LINE = re.compile(rb"[\0- ]*+([^\n]*+)\n").match
TREE_AHEAD = re.compile(rb"(?:\n[^\n(][^\n]*+)*+\n(\([^\0- ()a-z]*+ ?\([^\n]*+)\n").match
PAST_TREE = re.compile(rb"\n\([^\n]*+\n").search
_WORDS = re.compile(rb"([^\0- ()]++)\)").findall


def is_echo(line: bytes, tree: bytes) -> bool:
    """Whether a line only repeats the sentence of the tree that follows it."""
    words = re.sub(rb"-[LR][RSC]B-", b"", b"".join(_WORDS(tree)))
    return re.sub(rb"\W", b"", line) == re.sub(rb"\W", b"", words)
