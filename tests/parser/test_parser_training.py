import itertools

import pytest
from click.testing import CliRunner

torch = pytest.importorskip("torch")
pytest.importorskip("onnxscript")

from encoders import obvious_encoding, tiny_encoder  # noqa: E402

from srl.cli.progress import progress  # noqa: E402
from srl.cli.train_parser import command  # noqa: E402
from srl.encoder.fitting import Schedule  # noqa: E402
from srl.encoder.layers import Encoder  # noqa: E402
from srl.encoder.thinning import Thinning  # noqa: E402
from srl.errors import SrlError  # noqa: E402
from srl.formats.outputs import FORMATS  # noqa: E402
from srl.formats.trees.brackets import parse_trees  # noqa: E402
from srl.parser import Parser  # noqa: E402
from srl.parser.training.examples import Treebank, collate  # noqa: E402
from srl.parser.training.network import Network  # noqa: E402
from srl.parser.training.run import ParserTraining, Recipe  # noqa: E402

TREES = [
    f"(TOP (S (NP-SBJ (NNP {who})) (VP (VBD {did}) (NP (DT the) (NN {what})){more}) (. .)))"
    for who, did, what, more in itertools.product(
        ["Mia", "Bo", "Ana"],
        ["sold", "saw"],
        ["boat", "lamp"],
        ["", " (PP-TMP (IN on) (NP (NNP Friday)))", " (PP-LOC (IN in) (NP (NNP Oslo)))"],
    )
]
BANK = parse_trees("\n".join(TREES * 20))


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"), BANK.trees.words.table)


def test_the_encoder_computes_what_pytorch_does_with_the_same_weights(encoder):
    ids = torch.tensor([[1, 5, 6, 7, 2], [1, 8, 2, 0, 0]])
    ours = Encoder(encoder, 1, 0.1).eval()(ids, torch.zeros_like(ids), ids > 0)
    torch.testing.assert_close(ours[ids > 0], obvious_encoding(encoder, ids)[ids > 0])


def test_thinning_removes_the_head_and_the_units_that_do_nothing(encoder):
    torch.manual_seed(0)
    model, ids = Encoder(encoder, 1, 0.1).eval(), torch.tensor([[1, 5, 6, 7, 2]])
    [layer], optimizer = model.layers, torch.optim.AdamW(model.parameters(), lr=0)
    layer.mix.weight.data[:, :16] = layer.narrow.weight.data[:, 1::2] = 0
    before = model(ids, 0 * ids)
    (before * torch.randn_like(before)).sum().backward()
    optimizer.step()
    thinning = Thinning(model, (0.5, 0.5))
    thinning.observe()
    thinning.cut(1, optimizer)
    assert (layer.project.weight.shape, layer.widen.weight.shape) == ((48, 32), (32, 32))
    torch.testing.assert_close(model(ids, 0 * ids), before)


def test_unrolling_equals_single_steps_in_scores_and_gradients():
    training = ParserTraining([Treebank([BANK])], Recipe(paper_model=1), Schedule())
    batch = collate(training.corpora[0][0][:3], training.model.settings)
    network = Network(8, 4, 1, 5, 2, 0.0).eval()
    inputs = torch.randn(len(batch.moves), network.width, requires_grad=True)
    histories, scores = [torch.zeros(8)], []
    for row, local in zip(inputs, batch.local.tolist(), strict=True):
        history, score = network(row[None], torch.cat([histories[n] for n in local])[None])
        histories.append(history[0])
        scores.append(score[0])
    slow, fast = torch.stack(scores), network.unroll(inputs, batch.local, batch.bounds)
    torch.testing.assert_close(fast, slow)
    wanted = [inputs, network.local.weight]
    gradients = [torch.autograd.grad(result.square().sum(), wanted) for result in (fast, slow)]
    torch.testing.assert_close(*gradients)


def train(tmp_path, *options, text=None):
    (tmp_path / "train.mrg").write_text("\n".join(TREES * 20) if text is None else text)
    arguments = [tmp_path / "train.mrg", "-o", tmp_path / "my.parser", *options]
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("kind", ["encoder", 1, 3])
def test_a_trained_parser_gives_back_its_treebank_without_splits(tmp_path, encoder, kind):
    options = (
        ["--encoder", encoder, "--rate", 0.003, "--keep", 0.5, 0.5]
        if kind == "encoder"
        else ["--paper-model", kind]
    )
    assert train(tmp_path, "--epochs", 8, *options).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {"train.mrg", "my.parser"}
    parsed = Parser.load(tmp_path / "my.parser").parse(parse_trees("\n".join(TREES)))
    assert FORMATS["trees"].write(parsed).decode().splitlines() == TREES


def test_a_resumed_run_equals_an_unbroken_one(tmp_path, encoder):
    def start(**options):
        banks = [Treebank([BANK], 0.3), Treebank([BANK], 0.1, foreign=True)]
        return ParserTraining(
            banks, Recipe(str(encoder)), Schedule(2, batch_pieces=30, keep=(0.5, 0.5), **options)
        )

    whole, checkpoint = start(), tmp_path / "checkpoint"
    batches = whole.batches(0)
    for _ in whole.steps(batches):
        if whole.step == len(batches) - 40:  # within an epoch, and while the encoder is thinned
            whole.save(checkpoint)
    list(whole.steps(whole.batches(1)))
    resumed, said = start(), []
    resumed.run(checkpoint, said.append, progress)
    assert said[1].startswith("resuming")
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), rtol=0, atol=0)
    with pytest.raises(SrlError, match="other files or options"):
        start(seed=1).resume(checkpoint)
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    with pytest.raises(SrlError, match="not a readable checkpoint"):
        start().resume(checkpoint)


@pytest.mark.parametrize(
    ("text", "cause"), [("", "no phrases"), ("(S (NP (NN a))\n(S (NN b))", r"train\.mrg:1")]
)
def test_bad_treebanks_are_refused_and_leave_no_file(tmp_path, text, cause):
    with pytest.raises(SrlError, match=cause):
        train(tmp_path, "--paper-model", 1, text=text)
    assert [path.name for path in tmp_path.iterdir()] == ["train.mrg"]


def test_a_folder_that_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(SrlError, match=r"has no config\.json"):
        train(tmp_path, "--encoder", tmp_path)


def test_a_sentence_without_a_tree_is_not_learned_as_a_flat_one(tmp_path):
    mixed, plain = tmp_path / "mixed.conll", tmp_path / "plain.conll"
    flat = "d 0 0 Mia XX (TOP* - -\nd 0 1 left XX *) - -\n\n"
    parsed = "d 1 0 Mia NNP (TOP(S(NP*) - -\nd 1 1 left VBD (VP*))) - -\n\n"
    mixed.write_text(flat + parsed)
    plain.write_text(flat)
    assert sum(map(len, Treebank.read(str(mixed), "utf-8").batches)) == 1
    with pytest.raises(SrlError, match="no tree"):
        Treebank.read(str(plain), "utf-8")
