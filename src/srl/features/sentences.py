"""What features read from a batch of sentences. Each array is made when it is first needed."""

from functools import cached_property, lru_cache
from operator import itemgetter
from unicodedata import normalize

import numpy as np

from srl.features import folding
from srl.features.lexicon import TAGS, Lexicon
from srl.features.lookups import Lookups
from srl.features.values import Values, bucket, chain, choice, join, number, string_codes, text
from srl.syntax.arrays import (
    Codes,
    Flags,
    Floats,
    Ints,
    followed_by,
    grouped,
    offsets,
    positions,
    ranges,
    run_starts,
)
from srl.syntax.batch import Batch
from srl.syntax.heads import PUNCTUATION, head_words
from srl.syntax.strings import Strings
from srl.syntax.styles import one_style
from srl.syntax.trees import split_label

MASK = "[WORD]"  # a skeleton's word, which gives no feature
VERB_TAGS = frozenset(TAGS[:6])
CLAUSES = frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ"})

_NEWER_LABELS = frozenset({"NML", "HYPH", "AFX", "NFP", "ADD", "GW", "EDITED"})
_SPELLINGS = {"``": '"', "''": '"', "“": '"', "”": '"', "—": "--", "n't": "not"}
_SPELLINGS |= {"ca": "can", "wo": "will", "[": "(", "]": ")", "{": "(", "}": ")"}
_SPELLINGS |= {"n`t": "not", "n‘t": "not", "`s": "'s", "‘s": "'s"}
_STAND_INS = str.maketrans("´ʼ′‐‑", "'''--", "\N{SOFT HYPHEN}")
_NO_SENTENCE = np.full(16, -1)  # more than any window's width
_TAG_BITS = {tag: 1 << i for i, tag in enumerate(TAGS)}
_TAG_BITS |= dict.fromkeys(("VBD", "VBN"), _TAG_BITS["VBD"] | _TAG_BITS["VBN"])
_CLASS_BITS = {tag: sum(1 << i for i, t in enumerate(TAGS) if t[0] == tag[0]) for tag in TAGS}


def normal_form(word: str) -> str:
    """Case-folded, with one spelling for ligatures, quotes, brackets and `not`."""
    if not word.isascii():
        word = normalize("NFKC", word.translate(_STAND_INS)).replace("’", "'")
    word = word.lower()
    return _SPELLINGS.get(word, word)


_known_form = lru_cache(maxsize=1 << 15)(normal_form)


@lru_cache(maxsize=1)  # each tagger reads the same words in turn
def _forms(words: Strings) -> tuple[Strings, Codes]:
    forms = words.map(_known_form)
    return forms, string_codes(forms.table)


def _padded(places: Ints) -> Ints:
    return followed_by(places, -1)


class Sentences:
    """Position -1 means "none" in every array here: it leads to -1 again, or to `NONE`."""

    def __init__(self, batch: Batch, lookups: Lookups, vectors: Floats | None = None) -> None:
        self.batch, self.lookups = batch, lookups
        # Per word, from an encoder.
        self.vectors = np.empty((0, 0), np.float32) if vectors is None else vectors
        self.categories, self.trees = one_style(batch.trees)
        self.leaf = batch.trees.leaf
        self.forms, self.form_codes = _forms(self.trees.words)  # the codes are of their table
        self._having: dict[tuple[str, ...], Flags] = {}
        self._beside: dict[int, Ints] = {}
        self.tags = self.categories.take(self.leaf)

    # Words

    @cached_property
    def is_masked(self) -> Flags:
        words = self.trees.words
        return words.isin({MASK}) if MASK in words.table else np.zeros(len(words), bool)

    @cached_property
    def is_skeleton(self) -> Flags:
        """Per word, whether its sentence has masked words."""
        sentence = self.batch.trees.sentence
        return np.bincount(sentence[self.is_masked], minlength=len(self.trees))[sentence] > 0

    @cached_property
    def word(self) -> Values:
        values = Values(self.form_codes[self.forms.ids], self.forms.__getitem__)
        return values.only(~self.is_masked).padded()

    @cached_property
    def ending(self) -> Values:
        return text(self.forms.map(itemgetter(slice(-3, None)))).only(~self.is_masked).padded()

    @cached_property
    def tag(self) -> Values:
        return self.category.at(_padded(self.leaf))

    @cached_property
    def word_classes(self) -> list[Values]:
        """From coarse to fine."""
        grains = self.lookups.word_classes(self.form_codes)
        return [number(grain[self.forms.ids]).only(~self.is_masked).padded() for grain in grains]

    def beside(self, words: Ints, offset: int) -> Ints:
        """The words `offset` places on, or -1 beyond their sentences."""
        if offset not in self._beside:
            sentence = self._sentence
            moved = _padded(np.arange(len(self.leaf))) + offset
            moved[sentence.take(moved, mode="wrap") != sentence[: len(moved)]] = -1
            self._beside[offset] = moved
        return self._beside[offset][words]

    @cached_property
    def _sentence(self) -> Ints:
        return np.concatenate([self.batch.trees.sentence, _NO_SENTENCE])

    # The lexicon

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.lookups.lexicon

    @cached_property
    def entries(self) -> tuple[Ints, Ints]:
        """Per form of the table, where its entries in the lexicon start and end."""
        return self.lexicon.entries(self.form_codes)

    @cached_property
    def _tag_bits(self) -> Ints:
        """Per entry of the tags' table, the lexicon's bits for that tag, and for its class."""
        both = _TAG_BITS, _CLASS_BITS
        return np.array([[it.get(t, 0) for t in self.tags.table] for it in both], np.intp)

    def readings(self, words: Ints, any_class: bool) -> tuple[Ints, Ints]:
        """The entries that fit the words' tags best, each with its position in `words`.

        With `any_class`, a word with no entry of its part of speech takes the others'.
        """
        first, last = (bound[self.forms.ids[words]] for bound in self.entries)
        owner, entry = np.arange(len(words)).repeat(last - first), ranges(first, last)
        shared = self.lexicon.tags[entry] & self._tag_bits.take(self.tags.ids[words][owner], 1)
        fit = np.add(*(shared > 0), dtype=np.intp)
        best = np.full(len(words), 0 if any_class else 1)
        np.maximum.at(best, owner, fit)
        kept = positions(fit == best[owner])
        return owner[kept], entry[kept]

    def possible_tags(self, words: Ints) -> Ints:
        """Per word, a bit for each of the lexicon's TAGS under which it can be a predicate."""
        first, last = (bound[self.forms.ids[words]] for bound in self.entries)
        result, owner = np.zeros_like(words), np.repeat(np.arange(len(words)), last - first)
        np.bitwise_or.at(result, owner, self.lexicon.tags[ranges(first, last)])
        return result

    @cached_property
    def usual_entry(self) -> Ints:
        """Per verb, noun or adjective, its most frequent entry, or -1."""
        words = positions(self.tags.isin(_TAG_BITS))
        owner, entry = self.readings(words, any_class=False)
        result = np.full(len(self.tags) + 1, -1)
        first = positions(run_starts(owner))
        result[words[owner[first]]] = entry[first]
        return result

    @cached_property
    def usual_roleset(self) -> Ints:
        known = positions(self.usual_entry >= 0)
        result = np.full(len(self.usual_entry), -1)
        result[known] = self.lexicon.roleset[self.usual_entry[known]]
        return result

    @cached_property
    def uses(self) -> Values:
        """Per word, its tag and how often the corpora have its usual entry."""
        count, known = self.usual_entry.copy(), positions(self.usual_entry >= 0)
        count[known] = self.lexicon.count[count[known]]
        return join(self.tag, bucket(count, (-1, 0, 2, 4, 8, 16, 32, 64, 128, 256)))

    @cached_property
    def lemma(self) -> Values:
        """Per word, its usual roleset's stem (sell for sale), or else the word."""
        stems = self.lexicon.values("stem", self.usual_roleset)
        return self.word.where(self.usual_roleset >= 0, stems)

    # Nodes

    def having(self, *categories: str) -> Flags:
        """Per node, and False at -1."""
        if categories not in self._having:
            flags = bytes(map(categories.__contains__, self.categories.table)) + b"\0"
            self._having[categories] = np.frombuffer(flags, bool).take(self._category_ids)
        return self._having[categories]

    @cached_property
    def _category_ids(self) -> Ints:
        return _padded(self.categories.ids)

    @cached_property
    def category(self) -> Values:
        return text(self.categories).padded()

    @cached_property
    def function(self) -> Values:
        labels = self.trees.labels.map(lambda label: "-".join(sorted(split_label(label)[1])))
        return text(labels).only(labels.test(bool)).padded()

    @cached_property
    def style(self) -> Values:
        """Per sentence, the kind of tree that it shows itself to be, which bears on its errors."""
        written, under_pp = self.trees.categories, self.having("PP")[self.trees.parent]
        is_to = self.forms.isin({"to"})[self.trees.start] & self.trees.is_leaf & under_pp
        is_pause = self.forms.isin({"-", "...", ";"})[self.trees.start] & self.trees.is_leaf
        is_stray = self.is_punctuation[:-1] & ~written.isin(PUNCTUATION)
        newer_tag = is_to & written.isin({"IN"}) | is_pause & written.isin({",", "."})
        signs = {
            "older": is_to & written.isin({"TO"}) | is_pause & written.isin({":"}) | is_stray,
            "newer": newer_tag | written.isin(_NEWER_LABELS),
            "functions": self.function.codes[:-1] != 0,
        }
        shown = np.zeros(len(self.trees), np.intp)
        for kind, nodes in enumerate(signs.values(), 1):
            shown[self.batch.trees.sentence[self.trees.start[nodes]]] = kind
        return choice(["unknown", *signs], shown)

    @cached_property
    def parent(self) -> Ints:
        return _padded(self.trees.parent)

    @cached_property
    def start(self) -> Ints:
        return _padded(self.trees.start)

    @cached_property
    def depth(self) -> Ints:
        return self.sum_down(np.ones(len(self.parent), bool))

    def sum_down(self, counted: Flags) -> Ints:
        """Per node, how many of it and its ancestors are `counted`."""
        return folding.sum_down(self.parent, counted)

    @cached_property
    def head(self) -> Ints:
        return _padded(head_words(self.categories, self.trees.parent, self.trees.start))

    @cached_property
    def content_head(self) -> Ints:
        return _padded(head_words(self.categories, self.trees.parent, self.trees.start, True))

    # Children and sisters

    @cached_property
    def first_child(self) -> Ints:
        """Offsets into `children`, by node."""
        return grouped(self.trees.parent[self.trees.parent >= 0], len(self.parent))

    @cached_property
    def _family(self) -> tuple[Ints, Ints]:
        children, place = folding.list_children(self.parent, self.first_child)
        return _padded(children), place

    @property
    def children(self) -> Ints:
        return self._family[0]

    @property
    def place(self) -> Ints:
        """Per node, its position in `children`."""
        return self._family[1]

    def sister(self, nodes: Ints, side: int) -> Ints:
        """The nodes' next sisters on the left (-1) or the right (1)."""
        return self._sisters[side > 0][nodes]

    @cached_property
    def _sisters(self) -> list[Ints]:
        return [self.nearest_sister(self.parent >= 0, side) for side in (-1, 1)]

    def nearest_sister(self, wanted: Flags, side: int) -> Ints:
        """Per node, the nearest `wanted` sister on its left (-1) or its right (1)."""
        return folding.nearest_sisters(self.parent, wanted, side > 0)

    def count_before(self, counted: Flags) -> Ints:
        """Per node, the `counted` nodes before it in `children`: subtract a sister's to use it."""
        ordered = counted[self.children]
        return offsets(ordered)[:-1][self.place]

    def _rule(self, kept: Flags) -> Values:
        ordered = kept[self.children]
        first = offsets(ordered)[self.first_child]
        return join(self.category, chain(self.category.at(self.children[ordered]), first), by="→")

    @cached_property
    def rule(self) -> Values:
        """Per node, the rule that expands it: VP→VBD-PP-NP."""
        return self._rule(np.arange(len(self.parent)) < len(self.trees.parent))

    @cached_property
    def is_complement(self) -> Flags:
        return self.having("NP", "PP", "S", "SBAR", "VP", "ADJP", "PRT", "SQ", "SBARQ", "UCP")

    @cached_property
    def complements(self) -> Values:
        """Like `rule`, with only the children that can be a verb's complements."""
        return self._rule(self.is_complement)

    @cached_property
    def complements_before(self) -> Ints:
        return self.count_before(self.is_complement)

    @cached_property
    def is_punctuation(self) -> Flags:
        return self.having(*PUNCTUATION)

    @cached_property
    def next_phrase(self) -> Ints:
        """Per node, its next sister that is not punctuation."""
        return self.nearest_sister(~self.is_punctuation, 1)

    @cached_property
    def is_modifier(self) -> Flags:
        return self.having("PP", "SBAR", "S", "ADVP")

    @cached_property
    def trailer(self) -> Ints:
        """Per node, the highest modifier that ends it and does not follow a preposition."""
        last = self.children[self.first_child[1:] - 1]
        last[self.leaf] = last[-1] = -1
        ends = self.is_modifier[last] & (self.start[last] > self.start)
        ends &= self.having("NP", "VP", "ADJP")
        result = np.where(ends, last, -1)
        for _ in range(3):  # levels further down
            result = np.where(ends, last, result[last])
        return result

    @cached_property
    def marker(self) -> Values:
        """Per node, its category with a preposition or the like, or with a clause's verb's tag."""
        has_word = self.having("PP", "SBAR", "WHADVP", "WHNP", "WHPP", "PRT")
        head = self.tag.at(self.head).where(has_word, self.word.at(self.head))
        return self.category.where(has_word | self.having("S", "VP"), join(self.category, head))

    # Verbs and their clauses

    @cached_property
    def governor(self) -> Ints:
        """Per node, the nearest verb, modal or `to` that precedes it or an ancestor as a sister."""
        governs = self.having(*VERB_TAGS, "MD", "TO")
        sister = self.nearest_sister(governs | self.having("CC", ","), -1)
        return folding.inherit(self.parent, np.where(governs[sister], sister, -1))

    @cached_property
    def verb_phrase(self) -> Ints:
        """Per node, the highest of the unbroken chain of VPs above it, or else itself."""
        is_top = ~self.having("VP")[self.parent]
        own = np.where(is_top, np.arange(len(is_top)), -1)
        return folding.inherit(self.parent, own)

    @cached_property
    def noun_phrase_before(self) -> Ints:
        return self.nearest_sister(self.having("NP"), -1)

    @cached_property
    def complement_after(self) -> Ints:
        return self.nearest_sister(self.is_complement & ~self.having("PRT"), 1)

    @cached_property
    def clause_depth(self) -> Ints:
        return self.sum_down(self.having(*CLAUSES))

    @cached_property
    def subject_depth(self) -> Ints:
        """Per node, how many of it and its ancestors are VPs with a subject."""
        return self.sum_down(self.having("VP") & (self.noun_phrase_before >= 0))

    @cached_property
    def sisters_before(self) -> list[Ints]:
        """`count_before` for noun phrases, conjunctions and commas."""
        return [self.count_before(self.having(name)) for name in ("NP", "CC", ",")]
