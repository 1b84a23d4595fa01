"""The ready-made multi-hop reader's encoder, with a graph, beside CTranslate2 and ONNX Runtime on the same weights.

The peers read no graph. CTranslate2 runs a T5 only as a whole, so it is given one decoder layer and a vocabulary of a
thousand tokens, and stops after one step. The error is the distance of the last states from float32's, as a share of
their length. Install `ctranslate2`, `onnx` and `onnxruntime` first.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer, T5Config, T5EncoderModel, T5ForConditionalGeneration

from benchmarks.runs import parser, print_row
from benchmarks.timing import median_seconds
from edgewise.modeling import ready_made_path

SMALL_VOCABULARY = 1000
QUESTION_TOKENS = 24
TOKENS_PER_NODE = 24
EDGES_PER_NODE = 3
NUM_EDGE_TYPES = 3

Encode = Callable[[Tensor], Any]


def random_graph(num_tokens: int) -> dict[str, Tensor]:
    num_nodes = (num_tokens - QUESTION_TOKENS) // TOKENS_PER_NODE
    node_of_token = (torch.arange(num_tokens) - QUESTION_TOKENS) // TOKENS_PER_NODE
    ends = torch.randint(num_nodes, (1, EDGES_PER_NODE * num_nodes, 2))
    types = torch.randint(NUM_EDGE_TYPES, (1, EDGES_PER_NODE * num_nodes, 1))
    return {
        "node_mask": (node_of_token == torch.arange(num_nodes)[:, None])[None],
        "edges": torch.cat([ends, types], dim=-1),
        "question_mask": (node_of_token < 0)[None],
    }


def ctranslate2_encoder(encoder: T5EncoderModel, folder: Path, tokenizer_name: str) -> Encode:
    import ctranslate2

    config = T5Config(**encoder.config.to_dict() | {"num_decoder_layers": 1, "vocab_size": SMALL_VOCABULARY})
    config.is_encoder_decoder, config.dense_act_fn = True, "gelu_new"
    whole = T5ForConditionalGeneration(config)
    whole.encoder.block.load_state_dict(encoder.encoder.block.state_dict())
    whole.save_pretrained(folder / "t5")
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_name)
    tokenizer.save_pretrained(folder / "t5")

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
            vocabulary = {token: id_ for token, id_ in tokenizer.get_vocab().items() if id_ < SMALL_VOCABULARY}
            tokenizer.get_vocab = lambda: vocabulary
            return tokenizer

    converted = Converter(str(folder / "t5")).convert(str(folder / "converted"), quantization="int8")
    translator = ctranslate2.Translator(converted, compute_type="int8", intra_threads=torch.get_num_threads())
    return lambda ids: translator.translate_batch(
        [tokenizer.convert_ids_to_tokens(ids[0].tolist())], beam_size=1, max_decoding_length=1, max_input_length=0
    )


def onnx_runtime_encoder(encoder: T5EncoderModel, folder: Path) -> Encode:
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    example = (torch.ones(1, 8, dtype=torch.long),)
    axes = {"input_ids": {1: "tokens"}}
    torch.onnx.export(encoder, example, folder / "t5.onnx", input_names=list(axes), dynamic_axes=axes, dynamo=False)
    quantize_dynamic(folder / "t5.onnx", folder / "int8.onnx", op_types_to_quantize=["MatMul"], per_channel=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    return lambda ids: torch.from_numpy(session.run(None, {"input_ids": ids.numpy()})[0])


@torch.no_grad()
def main() -> None:
    flags = parser(__doc__, data=False)
    flags.add_argument("--tokens", type=int, nargs="+", default=[96, 320, 512])
    flags.add_argument("--rounds", type=int, default=9)
    args = flags.parse_args()

    reader = AutoModel.from_pretrained(ready_made_path("multi-hop-qa")).to_int8()
    plain = T5EncoderModel(T5Config(**reader.config.backbone, attn_implementation="eager")).eval()
    plain.load_state_dict(reader.git.backbone.state_dict())
    with tempfile.TemporaryDirectory() as folder:
        peers = {
            "CTranslate2": ctranslate2_encoder(plain, Path(folder), reader.config.backbone_name_or_path),
            "ONNX Runtime": onnx_runtime_encoder(plain, Path(folder)),
        }

    for num_tokens in args.tokens:
        torch.manual_seed(0)
        ids, graph = torch.randint(3, SMALL_VOCABULARY, (1, num_tokens)), random_graph(num_tokens)
        tasks = {name: partial(encode, ids) for name, encode in peers.items()}
        seconds = median_seconds(tasks | {"ours": partial(reader.git, ids, **graph)}, args.rounds)
        exact = plain(ids).last_hidden_state
        states = {"ours": reader.git.backbone(ids).last_hidden_state, "ONNX Runtime": peers["ONNX Runtime"](ids)}
        print_row(
            {
                "tokens": num_tokens,
                "seconds": {name: round(value, 3) for name, value in seconds.items()},
                "ours / peer": {name: round(seconds["ours"] / seconds[name], 2) for name in peers},
                "error": {name: round(float((each - exact).norm() / exact.norm()), 3) for name, each in states.items()},
            }
        )


if __name__ == "__main__":
    main()
