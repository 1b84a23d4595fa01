"""What each process runs under a launcher: the commands in a JSON list. It leaves a record for the test."""

import contextlib
import io
import json
import os
import sys

import torch
from datasets import ArrowBasedBuilder
from transformers import AutoModel, AutoProcessor, TrainingArguments

from edgewise.modeling.common.pipeline import ReaderPipeline
from edgewise.workflows import ReaderTrainer
from edgewise.workflows.cli import main
from edgewise.workflows.training import run as training

trainers, builds, batches = [], [], []
make_trainer, build, forward = training.make_trainer, ArrowBasedBuilder._prepare_split, ReaderPipeline.forward
training.make_trainer = lambda *arguments: trainers.append(make_trainer(*arguments)) or trainers[-1]
ArrowBasedBuilder._prepare_split = lambda *arguments, **options: builds.append(1) or build(*arguments, **options)
ReaderPipeline.forward = lambda *arguments, **options: batches.append(1) or forward(*arguments, **options)


def script(checkpoint, rows, output_dir):
    """Prints what a script's trainer predicts, and then trains."""
    settings = {"max_steps": 2, "per_device_eval_batch_size": 2, "gradient_checkpointing": True, "disable_tqdm": True}
    arguments = TrainingArguments(output_dir, use_cpu=True, ddp_backend="gloo", **settings)
    model, processor = AutoModel.from_pretrained(checkpoint), AutoProcessor.from_pretrained(checkpoint)
    trainers.append(ReaderTrainer(model, arguments, train_dataset=rows, processing_class=processor))
    predictions = trainers[-1].predict(rows).predictions
    with contextlib.redirect_stdout(sys.stderr):
        trainers[-1].train()
    print(json.dumps(predictions))
    return 0


records = {}
for name, words in json.loads(sys.argv[1]).items():
    for calls in (trainers, builds, batches):
        calls.clear()
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = script(*words[1:]) if words[0] == "script" else main(words)
    records[name] = {
        "status": status,
        "out": out.getvalue(),
        "err": err.getvalue(),
        "weights": trainers[-1].model.state_dict() if trainers else None,
        "builds": len(builds),
        "batches": len(batches),
    }
torch.save(records, f"process-{os.environ['RANK']}.pt")
