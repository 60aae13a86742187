import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl.errors import SrlError
from srl.formats.libsvm import read_rows, write_rows


def read(data):
    return [
        (label, list(zip(rows.indices[a:b].tolist(), rows.values[a:b].tolist(), strict=True)))
        for rows in read_rows(io.BytesIO(data), "x.svm")
        for label, a, b in zip(rows.labels.tolist(), rows.first, rows.first[1:], strict=False)
    ]


@given(st.lists(st.tuples(st.integers(0, 300), st.sets(st.integers(1, 2**31 - 2), max_size=4))))
def test_rows_are_written_strictly_and_read_back(rows):
    indices = np.array([[0] * (4 - len(row)) + sorted(row) for _, row in rows], np.intc)
    data = write_rows(np.array([label for label, _ in rows], np.intp), indices.reshape(-1, 4))
    lines = [" ".join([str(label), *(f"{i}:1" for i in sorted(row))]) + "\n" for label, row in rows]
    assert data.decode() == "".join(lines)
    assert read(data) == [(label, [(i, 1) for i in sorted(row)]) for label, row in rows]


def test_comments_tabs_blank_lines_and_unsorted_indices_are_accepted():
    data = b"\xef\xbb\xbf# rows\r\n+1\t3:0.5  1:-2e0 # why: this\r\n\r\n-1.0 2:1"
    assert read(data) == [(1, [(3, 0.5), (1, -2)]), (-1, [(2, 1)])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"1 0:1", "count from 1"),
        (b"1 2:1 2:1", "twice"),
        (b"1 2", "index:value"),
        (b"1 2:nan", "a number"),
        (b"1 99999999999999:1", "index:value"),
        (b"0.5 1:1", "whole number"),
    ],
)
def test_a_bad_row_is_refused_by_line(line, cause):
    with pytest.raises(SrlError, match=f"x.svm:3: .*{cause}"):
        read(b"1 1:1\n\n" + line)


def test_liblinears_own_sample_reads(shared):
    assert len(read((shared / "inputs/public/heart_scale").read_bytes())) == 270
