"""The same as `edgewise train`."""

import sys

from edgewise.workflows.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
