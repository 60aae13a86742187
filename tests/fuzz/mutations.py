"""Seeded damage to bytes, to JSON values and to arrays."""

import copy

import numpy as np

TOKENS = [
    *b"( ) (( )) (()) * *) (V* - # : ; , . 0 1 -1 99999999999999999999 1e999 nan".split(),
    *rb'(TOP (ROOT (S1 (S (-LRB- (-RRB- -NONE- B- I-X O [WORD]X { } [ ] " \ \ud800 null'.split(),
    *(b"\n", b"\n\n", b"\r", b" ", b"\t", b"\0", b"\xff", b"\xc3", b"\xc2\xa0", b"\xef\xbb\xbf"),
    *(b"SENTENCE_SKIPPED_OR_UNPARSABLE", b"\n2\tid\n-1.5\n", b"\n#begin document", "²٣".encode()),
]
VALUES = [None, True, -1, 0, 1, 2, 3, 255, 2**31, 2**70, 0.5, float("nan"), "", "V", [], [0], {}]


def damaged_bytes(random, samples):
    data = bytearray(random.choice(samples))
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        start = random.randint(0, len(data))
        end = start + random.choice([0, 0, 1, 1, 2, 5, 20, 200])
        other = random.choice(samples)
        match random.randrange(7):
            case 0:
                del data[start:end]
            case 1:
                data[start:end] = random.randbytes(random.randint(1, 3))
            case 2:
                data[start:end] = data[start:end] * (6000 if random.random() < 0.01 else 3)
            case 3:
                data[start:end] = other[random.randint(0, len(other)) :][:300]
            case 4:
                data = random.choice([data[start:], data[:start]])
            case _:
                data[start:end] = random.choice(TOKENS) * random.choice([1, 1, 1, 2, 30])
    return bytes(data)


def damaged_value(random, value):
    """A copy with one item, at any depth, lost, repeated or replaced."""
    if not isinstance(value, dict | list) or not value or random.random() < 0.1:
        return random.choice(VALUES)
    value = copy.copy(value)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.15:
        del value[key]
    elif isinstance(value, list) and random.random() < 0.15:
        value.append(value[key])
    else:
        value[key] = damaged_value(random, value[key])
    return value


def damaged_array(random, array):
    kind = random.randrange(6)
    if kind == 0 or not array.size:
        return array.reshape(random.choice([(-1,), (1, -1), (-1, 1)]) if array.size else (0, 0))
    if kind == 1:
        return array[: random.choice([0, 1, len(array) // 2, len(array) - 1])]
    if kind == 2:
        return np.ascontiguousarray(array[..., 1:])
    if kind == 3:
        return np.zeros(array.shape, random.choice([np.int8, np.uint16, np.int64, np.float32]))
    array = array.copy()
    step = random.choice([1, 2, 3, 7, array.nbytes])
    array.reshape(-1).view(np.uint8)[random.randrange(step) :: step] = random.randrange(256)
    return array
