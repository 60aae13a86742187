import os
import stat
import subprocess
import sys
import threading

import pytest
from xopen import xopen

from srl.errors import SrlError
from srl.files.atomic import COMPRESSED, atomic_output, refuse_overwrite
from srl.workers import worker_pool


def write(path, data=b"new\n", **options):
    with atomic_output(path, **options) as file:
        file.write(data)


def script(body):
    prelude = "import os, sys\nfrom srl.files.atomic import atomic_output\n"
    return [sys.executable, "-c", prelude + body]


@pytest.mark.parametrize("suffix", ["", *COMPRESSED])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as file:
        file.write(os.urandom(200_000))
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("suffix", COMPRESSED)
def test_the_suffix_compresses_reproducibly(tmp_path, suffix):
    one, other = tmp_path / f"one{suffix}", tmp_path / f"other{suffix}"
    write(one)
    write(other)
    assert one.read_bytes() == other.read_bytes() != b"new\n"
    with xopen(one, "rb") as file:
        assert file.read() == b"new\n"
    write(one, compress=False)
    assert one.read_bytes() == b"new\n"


def test_a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(tmp_path):
    path, before = tmp_path / "out", os.umask(0o027)
    try:
        write(path)
    finally:
        os.umask(before)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    path.chmod(0o600)
    write(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_symbolic_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_bytes() == b"new\n"


def test_a_named_pipe_stays_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    writer = threading.Thread(target=write, args=[pipe])
    writer.start()
    assert pipe.read_bytes() == b"new\n"
    writer.join()
    assert pipe.is_fifo()


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_redirected_standard_output_keeps_what_came_before_and_after(tmp_path, name):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"a")
        subprocess.run(script(f"with atomic_output({name!r}) as f: f.write(b'b')"), stdout=log)
        log.write(b"c")
    assert (tmp_path / "log").read_bytes() == b"abc"


def test_the_next_writer_clears_what_a_killed_one_left(tmp_path):
    killed = "with atomic_output('out') as f: f.write(b'half'); f.flush(); os.kill(os.getpid(), 9)"
    subprocess.run(script(killed), cwd=tmp_path)
    assert [path.name[0] for path in tmp_path.iterdir()] == ["."]
    write(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_overlapping_writers_never_mix(tmp_path):
    seen = []

    def spell(letter):
        for _ in range(20):
            with atomic_output(tmp_path / "out", sync=False) as file:
                for _ in range(3):
                    file.write(letter)
                    file.flush()
            seen.append((tmp_path / "out").read_bytes())

    writers = [threading.Thread(target=spell, args=[letter]) for letter in (b"a", b"b", b"c")]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(seen) == 60
    assert set(seen) <= {b"aaa", b"bbb", b"ccc"}


def test_the_longest_name_is_usable(tmp_path):
    write(tmp_path / ("n" * 255))
    assert (tmp_path / ("n" * 255)).read_bytes() == b"new\n"


@pytest.mark.parametrize("name", ["missing/out", ".", "missing/"])
def test_a_failure_names_the_path_that_was_given(tmp_path, name):
    with pytest.raises(OSError) as caught:
        write(f"{tmp_path}/{name}")
    assert caught.value.filename == f"{tmp_path}/{name}"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(tmp_path, link):
    write(tmp_path / "input")
    link(tmp_path / "input", tmp_path / "alias")
    with pytest.raises(SrlError, match="alias: would overwrite the input"):
        refuse_overwrite([tmp_path / "new", tmp_path / "alias"], [None, tmp_path / "input"])
    refuse_overwrite(
        [tmp_path / "new", os.devnull], [tmp_path / "input", tmp_path / "gone", os.devnull]
    )


def test_a_worker_forked_during_a_write_does_not_keep_the_next_writer_waiting(tmp_path):
    second = threading.Thread(target=write, args=[tmp_path / "out"], daemon=True)
    with worker_pool(1) as pool:
        with atomic_output(tmp_path / "out"):
            pool.submit(int).result()
            second.start()
            second.join(0.1)
            assert second.is_alive()
        second.join(10)
        assert not second.is_alive()
