"""British spellings of the frame files' American ones."""

import re

_OUR = (
    "arm behavi clam col demean endeav fav flav harb hon hum lab neighb od rig rum sav succ tum "
    "vap vig"
)
_CHANGES = [
    (r"(?<=\w{3})iz(?=e|ing|ation|able)", "is"),
    (r"yz(?=e|ing)", "ys"),
    (
        rf"^((?:dis|mis|un|be)?(?:{_OUR.replace(' ', '|')}))or(?=$|abl|ed|ing|ite|less|ful)",
        r"\1our",
    ),
    (r"^(cent|fib|met|meag|somb|theat)er$", r"\1re"),
    (r"^(def|off|pret)ense$", r"\1ence"),
    (r"^(catal|dial)og$", r"\1ogue"),
    (r"^(appal|distil|enrol|enthral|fulfil|instil)l(?=$|ment)", r"\1"),
    (r"(?<=\w[a-z])(?<![ae])el(?=ing$|ed$)", "ell"),
    (r"(?<=^an)(?=e[ms])|(?<=^h)(?=emo)", "a"),
]
_WORDS = {
    "gray": "grey",
    "license": "licence",
    "maneuver": "manoeuvre",
    "mold": "mould",
    "molt": "moult",
    "plow": "plough",
    "practice": "practise",
    "program": "programme",
    "skeptical": "sceptical",
    "smolder": "smoulder",
}


def british_spelling(alias: str) -> str:
    """`criticize` gives `criticise`, and `center_on` gives `centre_on`."""
    word, joint, particle = alias.partition("_")
    for american, british in _CHANGES:
        word = re.sub(american, british, word)
    return _WORDS.get(word, word) + joint + particle
