"""Reading the chosen paragraphs, with span heads over an encoder or with a T5."""
