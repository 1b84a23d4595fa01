"""Logs, foreign lines, rare characters, missing labels and other things that once gave a wrong result unseen."""

import belief_readers
import pytest
import tiny
import torch
from transformers import Trainer, TrainingArguments, pipeline
from transformers.models.deberta_v2 import modeling_deberta_v2

from edgewise.modeling import BreakpointConfig, BreakpointForPropositionCls, InputError
from edgewise.modeling.breakpoint.heads.entailment.inputs import in_plain_words
from edgewise.modeling.common.compat import UnsupportedLibraryError

CHAT = ["Ana: Hello! The key is in the barn", "Omar: I took it", "Ana: good"]
DUTCH = "Ik heb de sleutel in de schuur gelegd."
PROPOSITIONS = ["Ana is above Omar", "Omar is below Hugo"]
each_head = pytest.mark.parametrize("name", ["memory", "published", "relations", "entailment"])


@pytest.fixture
def make_pipeline(backbone):
    def make(name="entailment", **settings):
        model, processor = belief_readers.reader(name, backbone, **settings)
        return pipeline("belief-tracking", model=model, processor=processor, evidence=True)

    return make


@each_head
def test_each_line_of_a_chat_gets_a_row_in_one_call_and_in_a_tracker(name, make_pipeline):
    track = make_pipeline(name)
    result = track({"story": "\n".join(CHAT), "propositions": PROPOSITIONS})
    assert result["sentences"] == CHAT

    tracker = track.start(PROPOSITIONS)
    tracker.add(CHAT[0])
    with pytest.raises(InputError, match="sentence 2 has"):
        tracker.add(f"{CHAT[1]}\nAna: {'key ' * 600}")
    tiny.assert_same(tracker.add("\n".join(CHAT[1:])), result["beliefs"][-1])
    tracker.add("Ana went\nto the barn.")
    assert tracker.sentences == [*CHAT, "Ana went\nto the barn."]


@pytest.mark.parametrize(
    ("story", "language"),
    [
        ([DUTCH, "Daarna ging ik naar huis."], "Dutch"),
        (["Die Tür ist offen.", "Lena schloss die Tür."], "German"),
        (["窗户开着。", "张敏把窗户关了。"], "Chinese"),
    ],
    ids=ascii,
)
def test_a_foreign_story_is_refused_by_name(story, language, make_pipeline):
    example = {"story": story, "propositions": PROPOSITIONS}
    assert "unread" not in make_pipeline()(example)
    track = make_pipeline(known_languages=["en"])
    with pytest.raises(InputError, match=f"the story is in {language}, and this reader knows only English"):
        track(example)
    tracker = track.start(PROPOSITIONS)
    with pytest.raises(InputError, match=language):
        for sentence in story:
            tracker.add(sentence)
    tracker.add("Ana went to the barn.")


def test_short_foreign_texts_show_their_language_together(make_pipeline):
    example = {"story": ["Окно открыто.", "Лена закрыла это окно."], "propositions": ["Окно открыто"]}
    with pytest.raises(InputError, match="the story is in Russian"):
        make_pipeline(known_languages=["en"])(example)


def test_a_foreign_proposition_is_refused_by_name(make_pipeline):
    track = make_pipeline(known_languages=["en"])
    with pytest.raises(InputError, match=r"the proposition .* is in Dutch"):
        track({"story": CHAT, "propositions": [*PROPOSITIONS, DUTCH]})
    with pytest.raises(InputError, match=r"the proposition .* is in Dutch"):
        track.start([DUTCH])


@each_head
def test_a_lone_foreign_line_gives_no_confident_belief_and_loses_nothing(name, make_pipeline, tmp_path):
    track = make_pipeline(name, known_languages=["en"])
    story = [CHAT[0], DUTCH, *CHAT[1:]]
    result = track({"story": story, "propositions": PROPOSITIONS})
    assert result["sentences"] == story and result["unread"] == [1]
    assert all(belief["score"] <= 0.5 for belief in result["beliefs"][1])
    if name == "entailment":
        assert [belief["label"] for belief in result["beliefs"][1]] == [each["label"] for each in result["beliefs"][0]]

    tracker = track.start(PROPOSITIONS[:1])
    rows = [tracker.add(sentence) for sentence in story[:3]]
    tracker.save(tmp_path / "tracker")
    tracker = track.restore(tmp_path / "tracker")
    late_rows = tracker.add_propositions(PROPOSITIONS[1:])
    rows = [row + late_row for row, late_row in zip(rows, late_rows, strict=True)]
    tiny.assert_same([*rows, tracker.add(story[3])], result["beliefs"])
    assert tracker.unread == [1]


def test_names_that_the_tokenizer_lacks_are_told_apart(make_pipeline):
    processor = make_pipeline().processor
    first, second = processor.head_inputs().sentence_ids(["龘犇 left.", "鑫婷 left."])
    assert first.tolist() != second.tolist()


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Heating on: ❌", "Heating on? No."),
        ("Heating: ✔️ Water: ✗", "Heating? Yes. Water? No."),
        ("| Heating on | ✅ |", "Heating on? Yes."),
        ("- ☐ Oil the gate", "Oil the gate? No."),
        ("❌ The pump failed", "❌ The pump failed"),
        ("Noor: ❌ the pump failed", "Noor: ❌ the pump failed"),
        ("It holds 10⁴ litres on 3 m².", "It holds 10 to the power of 4 litres on 3 m²."),
        ("the cup\u00adboard", "the cupboard"),
    ],
    ids=ascii,
)
def test_marks_are_put_in_words(text, read):
    assert in_plain_words(text) == read


def test_a_tracker_replaces_only_a_tracker(make_pipeline, tmp_path):
    track = make_pipeline()
    track.model.save_pretrained(tmp_path)
    tracker = track.start(PROPOSITIONS)
    for path in (tmp_path / "model.safetensors", tmp_path / "config.json"):
        content = path.read_bytes()
        with pytest.raises(InputError, match="is not a saved tracker, so it is not replaced"):
            tracker.save(path)
        assert path.read_bytes() == content

    (tmp_path / "empty").touch()
    tracker.save(tmp_path / "empty")
    tracker.add(CHAT[0])
    tracker.save(tmp_path / "empty")
    track.model.config.known_languages = ("en",)
    track.model.config.backbone_revisions = {"someone/encoder": "0" * 40}
    assert track.restore(tmp_path / "empty").sentences == CHAT[:1]


def test_a_trainer_gives_a_row_of_labels_for_each_prediction(backbone, tmp_path):
    model, processor = tiny.reader("breakpoint", backbone())
    story = {"story": ["Ana left."], "propositions": ["Ana is here"]}
    rows = [story, story, story | {"labels": [["true"]]}, story, story | {"labels": [["false"]]}]
    arguments = TrainingArguments(
        tmp_path, per_device_eval_batch_size=2, remove_unused_columns=False, use_cpu=True, report_to="none"
    )
    output = Trainer(model, arguments, processor).predict(rows)
    assert len(output.predictions) == len(rows)
    assert output.label_ids["beliefs"].tolist() == [[-100], [-100], [2], [-100], [0]]
    assert model(**processor(story)).loss is None


@pytest.mark.parametrize(
    ("head", "setting", "value"),
    [("memory", "skip_threshold", 0.2), ("relations", "train_propositions", 4), ("locations", "true_weight", 2.0)],
)
def test_a_setting_that_the_head_never_reads_is_refused_unless_it_was_stored(head, setting, value, backbone, tmp_path):
    stored = BreakpointConfig(head=head, lookahead=True, **{setting: value})
    with pytest.raises(InputError, match=f"the {head} head does not take {setting}"):
        BreakpointForPropositionCls.from_backbone(backbone(), stored)
    with pytest.raises(InputError, match=f"the {head} head does not take {setting}"):
        BreakpointConfig(head=head).updated(**{setting: value})
    stored.save_pretrained(tmp_path)
    assert getattr(BreakpointConfig.from_pretrained(tmp_path).updated(dropout=0.2), setting) == value


@pytest.mark.parametrize("dropout", ["dropout", "pos_dropout"])
def test_training_drops_attention_weights_and_positions(dropout, backbone):
    model, processor = belief_readers.reader("entailment", backbone, train_propositions=None, labels_per_sentence=None)
    batch = processor(belief_readers.story("entailment"))
    logits = model.train()(**batch).logits
    getattr(model.encoder.stack.layer[0].attention.self, dropout).p = 0.5
    assert not torch.equal(model(**batch).logits, logits)


def test_a_transformers_without_debertas_private_function_is_named(make_pipeline, monkeypatch):
    config = make_pipeline().model.config
    monkeypatch.delattr(modeling_deberta_v2, "make_log_bucket_position")
    with pytest.raises(UnsupportedLibraryError, match="make_log_bucket_position"):
        BreakpointForPropositionCls(config)


@each_head
def test_float16_gives_the_same_beliefs_and_a_score_that_is_not_finite_is_refused(name, make_pipeline):
    track = make_pipeline(name)
    example = {"story": CHAT, "propositions": PROPOSITIONS}

    def probabilities():
        return [
            each for row in track(example)["beliefs"] for belief in row for each in belief["probabilities"].values()
        ]

    expected = probabilities()
    track.model.half()
    assert probabilities() == pytest.approx(expected, abs=0.02)
    with torch.no_grad():
        for weight in track.model.parameters():
            weight.fill_(torch.nan)
    with pytest.raises(InputError, match="not finite"):
        track(example)
    with pytest.raises(InputError, match="not finite"):
        track.start(PROPOSITIONS).add("Ana is above Omar.")
