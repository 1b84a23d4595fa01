"""What a checkpoint's files spell out of the text that it was trained on."""

from transformers import PreTrainedConfig

# Settings that training fills in with whole phrases of its data.
_LEARNT_SETTINGS = ("answers", "relations")
_NUM_SPECIAL_WORDS = 3  # A vocabulary that was learnt starts with these.


def training_words_notice(config: PreTrainedConfig) -> str | None:
    """What to tell a user before a checkpoint is shared, or None if its files hold no words of the training text.

    The notice counts the words and does not quote them, since logs are shared too.
    """
    places = []
    num_words = getattr(config, "vocab_size", 0) - _NUM_SPECIAL_WORDS
    if num_words > 0 and not getattr(config, "backbone", None):
        places.append(f"tokenizer.json lists its vocabulary ({num_words:,} words)")
    for setting in _LEARNT_SETTINGS:
        phrases = getattr(config, setting, ())
        if phrases:
            places.append(f"config.json and processor_config.json list whole {setting} ({len(phrases):,})")
    if not places:
        return None
    return f"Whoever gets this model can read words of its training text: {'; '.join(places)}."
