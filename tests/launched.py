"""What each process runs under a launcher: the commands in a JSON list. It leaves a record for the test."""

import contextlib
import io
import json
import os
import sys

import torch
from datasets import ArrowBasedBuilder

from edgewise.modeling.common.pipeline import ReaderPipeline
from edgewise.workflows.cli import main
from edgewise.workflows.training import run as training

trainers, builds, batches = [], [], []
make_trainer, build, forward = training.make_trainer, ArrowBasedBuilder._prepare_split, ReaderPipeline.forward
training.make_trainer = lambda *arguments: trainers.append(make_trainer(*arguments)) or trainers[-1]
ArrowBasedBuilder._prepare_split = lambda *arguments, **options: builds.append(1) or build(*arguments, **options)
ReaderPipeline.forward = lambda *arguments, **options: batches.append(1) or forward(*arguments, **options)

records = {}
for name, words in json.loads(sys.argv[1]).items():
    for calls in (trainers, builds, batches):
        calls.clear()
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = main(words)
    records[name] = {
        "status": status,
        "out": out.getvalue(),
        "err": err.getvalue(),
        "weights": trainers[-1].model.state_dict() if trainers else None,
        "builds": len(builds),
        "batches": len(batches),
    }
torch.save(records, f"process-{os.environ['RANK']}.pt")
