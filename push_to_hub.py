"""The same as `edgewise push`."""

import sys

from edgewise.workflows.cli import main

if __name__ == "__main__":
    sys.exit(main(["push", *sys.argv[1:]]))
