import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.formats.writers.template import Number, Row, Text, at, listed, render, when
from srl.syntax.arrays import offsets
from srl.syntax.strings import Strings


@given(st.lists(st.lists(st.text(max_size=70), max_size=5), max_size=8), st.text(max_size=40))
def test_lists_of_strings_equal_join(lists, separator):
    first = offsets(np.array([len(items) for items in lists], np.intp))
    words = Text(Strings.of(item for items in lists for item in items))
    spelt = render(Row("[", listed(first, words, separator), "]"), len(lists))
    assert spelt.decode() == "".join(f"[{separator.join(items)}]" for items in lists)


@given(st.lists(st.integers(-(2**63), 2**63 - 1)))
def test_numbers_equal_str(values):
    spelt = render(Row(Number(np.array(values, np.intp)), " "), len(values))
    assert spelt.decode() == "".join(f"{value} " for value in values)


def test_choosing_items():
    letters = Text(Strings.of("abc"))
    field = Row(at(np.array([2, 2, 0]), letters), when(np.array([True, False, True]), "+", letters))
    assert render(field, 3) == b"c+aca+c"


def test_only_used_entries_are_spelt_and_only_unusual_ones_escaped():
    strings = Strings(np.array([0, 2, 0]), ["a.1", None, "b<"])
    assert render(Text(strings, "[{}]".format, str.upper), 3) == b"A.1[B<]A.1"


@pytest.mark.parametrize("wrong", [-1, 1])
def test_an_id_outside_the_table_is_refused(wrong):
    with pytest.raises((IndexError, ValueError)):
        Text(Strings(np.array([wrong]), ["a"]))
