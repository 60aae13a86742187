"""A seeded toy corpus with trees and roles, small enough to train on in a second."""

import random

PEOPLE = ["Mia", "Ana", "Omar", "Li", "Ravi", "Zoe", "Ken", "Eva"]
THINGS = ["bicycle", "lamp", "letter", "boat", "chair", "radio", "coat"]
DAYS = ["Monday", "Friday", "Sunday"]
VERBS = [("sell", "sold", "sold"), ("give", "gave", "given"), ("send", "sent", "sent")]


def _phrase(role, *rows):
    """Rows of word, tag and parse bit, with the role's brackets added."""
    last = len(rows) - 1
    return [(*row, f"({role}" * (i == 0) + "*" + ")" * (i == last)) for i, row in enumerate(rows)]


def _preposition(role, word, name):
    return _phrase(role, (word, "IN", "(PP*"), (name, "NNP", "(NP*))"))


def _sentence(rng):
    lemma, past, participle = rng.choice(VERBS)
    agent, receiver = rng.sample(PEOPLE, 2)
    thing = _phrase("ARG1", ("the", "DT", "(NP*"), (rng.choice(THINGS), "NN", "*)"))
    extras = _preposition("ARG2", "to", receiver) * (rng.random() < 0.6)
    extras += _preposition("ARGM-TMP", "on", rng.choice(DAYS)) * (rng.random() < 0.5)
    if rng.random() < 0.3:
        verb = [("was", "VBD", "(VP*", "*"), (participle, "VBN", "(VP*", "(V*)")]
        rows, closers = thing + verb + extras + _preposition("ARG0", "by", agent), "))"
    else:
        subject = _phrase("ARG0", (agent, "NNP", "(NP*)"))
        rows, closers = [*subject, (past, "VBD", "(VP*", "(V*)"), *thing, *extras], ")"
    rows = [list(row) for row in [*rows, (".", ".", "*))", "*")]]
    rows[0][2] = "(TOP(S" + rows[0][2]
    rows[-2][2] += closers
    return [
        (word, tag, bit, *((lemma, f"{lemma}.01") if role == "(V*)" else "--"), role)
        for word, tag, bit, role in rows
    ]


def toy_corpus(count, seed=0):
    """`count` sentences in the propbank-release layout."""
    rng = random.Random(seed)
    return "".join(
        "".join(f"toy {n} {i} {' '.join(row)}\n" for i, row in enumerate(_sentence(rng))) + "\n"
        for n in range(count)
    )


def toy_frames(folder, lemmas=tuple(lemma for lemma, _, _ in VERBS)):
    """A frame file for each lemma."""
    folder.mkdir(exist_ok=True)
    roles = zip("012", ("PAG", "PPT", "GOL"), ("giver", "thing", "receiver"), strict=True)
    listed = "".join(f'<role n="{n}" f="{f}" descr="{text}"/>' for n, f, text in roles)
    for lemma in lemmas:
        (folder / f"{lemma}.xml").write_text(
            f'<frameset><predicate lemma="{lemma}"><roleset id="{lemma}.01" name="pass on">'
            f'<aliases><alias pos="v">{lemma}</alias></aliases><roles>{listed}</roles>'
            "</roleset></predicate></frameset>"
        )
    return folder
