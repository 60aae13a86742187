import json
import os
import random
import resource
import time


def into(bench, folder, *arguments, **options):
    """A run's exit code and messages, and how many blocks it worked on."""
    before = len(bench.blocks())
    code, output, errors = bench.run(*arguments, "--output-dir", folder, **options)
    assert output == ""
    return code, errors, len(bench.blocks()) - before


def test_each_output_equals_a_run_on_its_input_alone(bench):
    inputs = bench.write("in/a.mrg", blocks=2), bench.write("in/b.2"), bench.write("c.txt", trees=0)
    options = "--format", "html", "--jobs", "2", "--pause", "0.06"
    assert into(bench, "out/new", *inputs, "in/../in/b.2", *options) == (0, "", 4)
    alone = [bench.run(name, "--format", "html")[1] for name in inputs]
    assert bench.outputs("out/new") == dict(
        zip(["a.html", "b.2.html", "c.html"], alone, strict=True)
    )


def test_a_rerun_redoes_exactly_what_has_changed(bench):
    inputs = [bench.write(f"{name}.mrg") for name in "abcde"]
    assert into(bench, "out", *inputs) == (0, "", 5)
    finished = bench.outputs("out")
    (bench.folder / "a.mrg").touch()
    assert into(bench, "out", *reversed(inputs), "--jobs", "7") == (0, "", 0)

    edited, times = bench.folder / "b.mrg", (bench.folder / "b.mrg").stat()
    edited.write_text(edited.read_text().replace("fell", "rose"))
    os.utime(edited, ns=(times.st_atime_ns, times.st_mtime_ns))
    (bench.folder / "out/c.conll").unlink()
    (bench.folder / "out/.e.conll.receipt").write_text('{"inp')
    assert into(bench, "out", *inputs) == (0, "", 3)
    assert bench.outputs("out") == {
        **finished,
        "b.conll": finished["b.conll"].replace("fell", "rose"),
    }

    (bench.folder / "model").write_text("toy.02")
    assert into(bench, "out", *inputs) == (0, "", 5)
    assert into(bench, "out", *inputs, "--encoding", "latin-1") == (0, "", 5)


def test_inputs_of_one_name_stay_apart_in_one_run_and_across_runs(bench):
    inputs = [bench.write(f"{folder}/x.mrg") for folder in ("mon", "tue", "wed")]
    into(bench, "together", *inputs)
    for name in inputs:
        into(bench, "apart", name)
    assert len(set(bench.outputs("together").values())) == 3
    assert sorted(bench.outputs("apart").values()) == sorted(bench.outputs("together").values())
    assert into(bench, "apart", *reversed(inputs)) == (0, "", 0)
    assert into(bench, "together", inputs[1]) == (0, "", 0)


def test_bad_inputs_cost_only_themselves_and_still_fail_a_rerun(bench):
    (bench.folder / "stray.mrg").write_text(bench.tree("a") + "(S (NP (NN b)\n")
    (bench.folder / "cut.gz").write_bytes(b"\x1f\x8b\x08 not really")
    inputs = "gone.mrg", "cut.gz", "stray.mrg", bench.write("in/good.mrg"), "in"
    for work in (2, 0):
        code, errors, blocks = into(bench, "out", *inputs)
        assert (code, errors.count("\n"), blocks) == (1, 4, work)
        assert all(name in errors for name in ("gone.mrg: ", "cut.gz: ", "stray.mrg:2: ", "in: "))
        assert bench.outputs("out").keys() == {"stray.conll", "good.conll"}
    assert into(bench, "out", "stray.mrg")[0] == 1


def test_an_input_in_the_folder_is_not_overwritten(bench):
    before = (bench.folder / bench.write("out/a.conll")).read_text()
    code, errors, _ = into(bench, "out", "out/a.conll")
    assert (code, "would overwrite the input" in errors) == (1, True)
    assert bench.outputs("out", hidden=True) == {"a.conll": before}


def test_a_full_disk_keeps_what_is_finished(bench):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    inputs = bench.write("small.mrg"), bench.write("large.mrg", blocks=1)
    code, errors, _ = into(bench, "out", *inputs, preexec_fn=limit)
    assert (code, errors) == (1, "srl: out/large.conll: File too large\n")
    assert bench.outputs("out").keys() == {"small.conll"}
    assert into(bench, "out", *inputs) == (0, "", 2)


def test_kills_at_twenty_random_moments_lose_nothing(bench):
    inputs = [bench.write(f"{n % 2}/{n // 2}.mrg", blocks=n % 2) for n in range(40)]
    run, chance = (*inputs, "--jobs", "2", "--pause", "0.03"), random.Random(0)
    into(bench, "calm", *run)
    calm, killed = bench.outputs("calm"), 0
    for _ in range(20):
        before = len(bench.blocks())
        process = bench.start(*run, "--output-dir", "out")
        while len(bench.blocks()) == before and process.poll() is None:
            time.sleep(0.002)
        time.sleep(chance.uniform(0, 0.1))
        process.kill()
        process.communicate()  # ends when the workers, which share the pipes, are gone too
        killed += process.returncode == -9
        assert bench.outputs("out").items() <= calm.items()
    assert killed >= 10
    assert into(bench, "out", *run)[:2] == (0, "")
    assert bench.outputs("out", hidden=True) == bench.outputs("calm", hidden=True)


def test_overlapping_runs_both_succeed(bench):
    inputs = [bench.write(f"{n}.mrg", blocks=n % 2) for n in range(8)]
    orders = inputs, inputs, inputs[::-1]
    runs = [bench.start(*order, "--pause", "0.02", "--output-dir", "out") for order in orders]
    assert [(*run.communicate(), run.returncode) for run in runs] == [("", "", 0)] * 3
    into(bench, "calm", *inputs, "--pause", "0.02")
    assert bench.outputs("out", hidden=True) == bench.outputs("calm", hidden=True)


def test_only_what_a_receipt_vouches_for_is_replaced(bench):
    inputs = [bench.write(f"{name}.mrg") for name in ("gold", "edited", "folder", "fine")]
    into(bench, "out", "edited.mrg")
    theirs = {"gold.conll": "gold data\n", "edited.conll": "a correction\n"}
    for name, text in theirs.items():
        (bench.folder / "out" / name).write_text(text)
    (bench.folder / "out/folder.conll").mkdir()
    for _ in range(2):
        code, errors, _ = into(bench, "out", *inputs)
        assert (code, errors.count("--force")) == (1, 3)
        assert all(f"out/{name}: " in errors for name in [*theirs, "folder.conll"])
    (bench.folder / "out/folder.conll").rmdir()
    assert bench.outputs("out") == theirs | {"fine.conll": bench.run("fine.mrg")[1]}
    assert into(bench, "out", *inputs, "--force") == (0, "", 3)
    assert bench.outputs("out")["gold.conll"] == bench.run("gold.mrg")[1]


def test_a_kill_between_a_receipt_and_its_output_resumes(bench):
    into(bench, "out", bench.write("a.mrg"))
    old = bench.outputs("out")["a.conll"]
    into(bench, "out", bench.write("a.mrg", trees=5))
    new = bench.outputs("out")
    (bench.folder / "out/a.conll").write_text(old)
    assert into(bench, "out", "a.mrg") == (0, "", 1)
    assert bench.outputs("out") == new


def test_a_receipt_of_the_first_release_vouches_for_its_output(bench):
    (bench.folder / "out").mkdir()
    (bench.folder / "out/a.conll").write_text("old\n")
    receipt = {
        "input": "../a.mrg",
        "recipe": "0" * 32,
        "output": "df1de9ebc831fe03a21e8f5045197566",
    }
    (bench.folder / "out/.a.conll.receipt").write_text(json.dumps(receipt))
    assert into(bench, "out", bench.write("a.mrg")) == (0, "", 1)


def test_a_moved_project_is_still_finished(bench):
    inputs = [bench.write(f"here/{day}/x.mrg") for day in ("mon", "tue")]
    into(bench, "here/out", *inputs)
    (bench.folder / "here").rename(bench.folder / "there")
    assert into(bench, "there/out", "there/mon/x.mrg", "there/tue/x.mrg") == (0, "", 0)
    assert len(bench.outputs("there/out")) == 2
