"""The scripts behind docs/results.md. From the root of a clone: `python -m benchmarks.cloze.babi_tasks --help`."""
