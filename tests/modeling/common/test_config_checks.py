import json

import numpy as np
import pytest
from transformers import AutoConfig

from edgewise.modeling import BreakpointConfig, GITConfig, InputError, MageConfig
from edgewise.modeling.common.compat import UnsupportedLibraryError, private_name


class WiderConfig(MageConfig):
    widths: tuple[float, ...] = ()

    def validate_widths(self):
        if len(self.widths) > 2:
            raise InputError("widths takes two at most")


def test_lists_become_tuples_and_whole_numbers_floats():
    config = GITConfig(git_layers=[1, np.int64(2)], dropout=0, span_loss_weight=1)
    config.edge_heads = [2, 1, 0]
    assert repr([config.git_layers, config.edge_heads, config.dropout, config.span_loss_weight]) == (
        "[(1, 2), (2, 1, 0), 0.0, 1.0]"
    )


@pytest.mark.parametrize(
    ("config_class", "settings", "message"),
    [
        (GITConfig, {"window": "512"}, "window must be of type int; got '512'"),
        (GITConfig, {"window": True}, "window must be of type int; got True"),
        (GITConfig, {"window": 1.5}, "window must be of type int; got 1.5"),
        (GITConfig, {"window": 0}, "window must be positive; got 0"),
        (GITConfig, {"dropout": "none"}, "dropout must be of type float; got 'none'"),
        (GITConfig, {"git_layers": 3}, "git_layers must be a list, with each item of type int; got 3"),
        (GITConfig, {"graph": "gat"}, "graph must be one of git, module, both, none; got 'gat'"),
        (MageConfig, {"query_feature": 1}, "query_feature must be of type bool; got 1"),
        (BreakpointConfig, {"conflict_evidence": ["luck"]}, "each item one of answers, propositions, breakpoints"),
        (WiderConfig, {"widths": [1, 2, 3]}, "widths takes two at most"),
    ],
)
def test_a_wrong_setting_is_named(config_class, settings, message):
    with pytest.raises(InputError) as caught:
        config_class(**settings)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_settings_given_on_loading_are_checked_too(tmp_path):
    WiderConfig(widths=[1]).save_pretrained(tmp_path)
    assert WiderConfig.from_pretrained(tmp_path).widths == (1.0,)
    with pytest.raises(InputError, match="two at most"):
        WiderConfig.from_pretrained(tmp_path, widths=[1, 2, 3])
    with pytest.raises(InputError, match="cell must be one of"):
        WiderConfig.from_pretrained(tmp_path, cell="lstm")


def test_a_newer_format_is_reported_ahead_of_its_unknown_values():
    settings = json.loads(MageConfig().to_json_string()) | {"format_version": 99, "cell": "later"}
    with pytest.raises(InputError, match="upgrade edgewise"):
        MageConfig(**settings)


def test_a_misspelt_setting_gets_a_suggestion():
    with pytest.raises(InputError, match="no setting 'dropuot'; did you mean 'dropout'"):
        MageConfig().updated(dropuot=0.1)


@pytest.mark.parametrize(
    ("config_class", "wrong", "right"), [(GITConfig, "windows", "window"), (MageConfig, "linkr", "linker")]
)
def test_a_misspelt_setting_is_named_wherever_it_is_given(config_class, wrong, right, tmp_path):
    config_class().save_pretrained(tmp_path)
    for misspell in (
        lambda: config_class(**{wrong: 1}),
        lambda: setattr(config_class(), wrong, 1),
        lambda: AutoConfig.from_pretrained(tmp_path, **{wrong: 1}),
    ):
        with pytest.raises(InputError, match=f"no setting '{wrong}'; did you mean '{right}'"):
            misspell()


def test_a_saved_config_keeps_the_attributes_that_others_gave_it(tmp_path):
    config = MageConfig()
    config.use_cache, config.experiment = False, "seventh"
    config.save_pretrained(tmp_path)
    saved = tmp_path / "config.json"
    saved.write_text(saved.read_text().replace("{", '{"linkers": 2,', 1))
    loaded = AutoConfig.from_pretrained(tmp_path).updated(dropout=0.2)
    assert (loaded.experiment, loaded.linkers) == ("seventh", 2)


def test_a_private_name_that_a_library_has_lost_is_explained():
    with pytest.raises(UnsupportedLibraryError, match=r"transformers\.gone\.Layer.*install transformers=="):
        private_name("transformers.gone", "Layer")
