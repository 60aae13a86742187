import io

import numpy as np
import pytest

from srl.errors import ModelError
from srl.models.file import Model, Part


@pytest.fixture
def written():
    arrays = {"grid": np.arange(6, dtype=np.int16).reshape(2, 3), "none": np.empty(0, np.uint64)}
    file = io.BytesIO()
    Model("toy", {"toy": Part({"size": 3}, arrays)}).write(file)
    return file.getvalue()


def load(tmp_path, data):
    (tmp_path / "x.model").write_bytes(data)
    return Model.load(tmp_path / "x.model")


def test_a_model_reads_back(tmp_path, written):
    part = load(tmp_path, written).parts["toy"]
    assert part.settings == {"size": 3}
    assert part.arrays["grid"].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert part.arrays["none"].shape == (0,)


def test_every_cut_and_every_changed_byte_is_refused_by_name(tmp_path, written):
    for at in range(len(written)):
        for data in (written[:at], written[:at] + bytes([written[at] ^ 0x80]) + written[at + 1 :]):
            with pytest.raises(ModelError, match=r"x\.model"):
                load(tmp_path, data)


def test_foreign_damaged_and_too_new_files_each_have_a_message(tmp_path, written):
    for data, message in [
        (b"solver_type L2R_LR\n", "not an srl model"),
        (written[:-1], "damaged"),
        (written[:8] + b"\x09" + written[9:], "newer"),
    ]:
        with pytest.raises(ModelError, match=message):
            load(tmp_path, data)


def test_a_missing_part_is_named(tmp_path, written):
    with pytest.raises(ModelError, match="no lexicon part"):
        load(tmp_path, written).open("lexicon", dict)
