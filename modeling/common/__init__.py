"""What the methods share: base classes, backbones, saving and errors."""
