"""Treebank tokens, by the conventions of the English Web Treebank.

`Dr. Li can't re-read well-known tales.` is: Dr. Li ca n't re-read well - known tales .
"""

import re

_ABBREVIATIONS = (
    "Agric Assn Assoc Govt Inst Intl Natl "
    "Mr Mrs Ms Dr Drs Prof Sr Jr St Sts Mt Ft Gen Col Lt Sgt Capt Maj Adm Gov Sen Rep Rev Hon Pres "
    "Inc Corp Co Ltd Bros Dept Univ Ave Blvd Rd Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec "
    "Mon Tue Tues Wed Thu Thur Thurs Fri Calif Fla Mass Conn Ph.D Fig Figs Eq Vol INC CORP "
    "Attn Reps etc eg vs v al approx cf ext pp lb lbs oz ft"
)
# A hyphen is a token of its own, except after these and before those.
_PREFIXES = (
    "a ante anti arch be bi bio co counter cross cyber de e eco ex extra inter intra macro mega "
    "micro mid mini mis multi neo non o over pan para peri post pre pro pseudo quasi re semi sub "
    "super tri u ultra un uni vice x uh mm"
)
_SUFFIXES = "esque fest fold gate itis less most wise"
_FILES = "doc docx xls xlsx pdf txt htm html jpg png gif ppt csv zip"
ENDINGS = f"com org net edu gov co uk {_FILES}"
_UNITS = "am pm k m mm cm km kg g mg ml gb mb mph lb lbs oz ft hr hrs min mins yr yrs day days"

_LETTER = r"[\w\u00ad\u0300-\u036f]"  # with soft hyphens and combining accents
_END = rf"(?!{_LETTER})"
_GAP = r"\s\0-\x20\u200b\ufeff"
_CLITIC = rf"(?i:n['’‘`]t|(?:['’]|(?<=\w)[‘`])(?:s|m|d|ll|re|ve)){_END}"
_BEFORE_END = rf"""(?![{_GAP}"'”’)\]]*+\Z)"""  # a sentence's last full stop is a token


def _any(words: str) -> str:
    return f"(?:{'|'.join(map(re.escape, words.split()))})"


_PATTERNS = [
    r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b)|i(?=(?:m|ve)\b))",
    r"(?i:(?:do|does|did|ca|wo|is|was|are|were|[wc]ould|should|ha(?:ve|s|d))(?=nt\b))",
    r"(?i:(?:that|what|there)(?=s\b)|you(?=re\b))",
    r"(?i:it(?=s (?:an?|the|not|been|just|so|too|also|really|always|like|going|my|your|ok)\b))",
    r"[A-Za-z]++(?= |\Z)",  # most tokens: nothing below could match
    rf"""(?i:https?://|ftp://|mailto:|www\.)[^{_GAP}<>"”]*[^{_GAP}<>"”'’.,;:!?)\]]""",
    r"\w[\w.+-]{0,63}@\w+(?:[.-]\w+)*",
    r"(?<!\w)(?:@[^\W\d]\w*|\#[^\W\d]\w+)",  # a handle or a hashtag
    r"[a-z]++(?:\.[a-z]{2,}+){2,}+(?![\w@])|(?:[a-z]\.){2,}+[a-z]\b(?!\.)",  # a.example.de, a.k.a
    rf"\w[\w#&-]{{0,60}}+\.(?i:{_any(_FILES)})\b",
    r"-[LR][RSC]B-",
    _CLITIC,
    r"(?:[A-Za-z]\.){2,}+(?!\w)",
    rf"(?:{_any(_ABBREVIATIONS)}|[A-HJ-Z]|No(?=\. ?\d))\.(?![.\w]){_BEFORE_END}",
    r"\(?\d{3}\)?-\d{3}-\d{4}\b|\d{3}-\d{4}\b|\d+(?:-\d+){2,}\b|\d+(?:/\d+)+\b|['’]\d\ds?\b",
    rf"\d++(?:[.,:]\d++)*+(?=(?i:{_any(_UNITS)})\b)",
    r"(?:\d++(?:[.,:]\d++)++|(?<![\w.])\.\d++)\w*",
    r"(?i:b/c|w/o|n/a|c/o)\b|w/|[A-Z]{1,2}\$",
    rf"""(?:(?i:{_any(_PREFIXES)})-(?=\w)){{0,2}}
        (?:(?!{_CLITIC}){_LETTER}|(?<=\w)(?!{_CLITIC})['’](?=\w)|(?<=[A-Z])&(?=[A-Z])
          |\.(?=(?i:{_any(ENDINGS)})\b))++
        (?:-{_any(_SUFFIXES)}\b)?""".replace("\n", "").replace(" ", ""),
    r"[:;=]-?(?:[()]+|[DPp/](?![\w/]))|<3\b|\^_+\^|(?<![\w+])\+\d++\b",
    r"[.?!]+|[-=]+|\*+|\++|~+|<+|>+|\#+|\$+|,+|``|''|‘’|’’",
    # Any other character, with what modifies it or joins it to the next: one emoji is one token.
    rf"[\U0001f1e6-\U0001f1ff]{{2}}|[^{_GAP}](?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d[^{_GAP}])*",
]

# Most tokens are plain words, and no pattern need be tried at a space.
_MAY_SPLIT = "(?i:cann|gon|wan|got|i[mvt]|thats|whats|theres|youre)"
_PLAIN = rf"(?!{_MAY_SPLIT})[A-Za-z]++(?=[ ,]|\Z)(?<![nN][tT])"
TREEBANK_TOKEN = re.compile(f"(?! )(?:{'|'.join([_PLAIN, *_PATTERNS])})")
# Marks that are typed for an apostrophe or a hyphen. Tokens are found as if they were one.
STAND_INS = str.maketrans("´ʼ′＇‐‑", "''''--")
BAD_BYTE = re.compile("[\ud800-\udfff]")  # the decoder passes it on as a lone surrogate
GIVEN_TOKEN = re.compile(r"[^\0-\x20]+")
