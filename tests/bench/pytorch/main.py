"""Times whole PyTorch models with nkernels.torch.optimize, beside eager, dynamic int8 and ONNX Runtime's int8."""

import argparse
import copy
import functools
import re
import statistics
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from typing import Any

import nkernels as nk
import onnx
import onnxruntime
import torch
from nkernels.torch import optimize
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from real_models import BERT, GPT2, MINILM, SMOLLM2, VIT, WHISPER, Inputs, inputs, load, perplexity, text, worst_cosine
from torch import Tensor, nn

Work = Callable[[], Any]
EAGER, DYNAMIC, ONNX = "eager", "dynamic int8", "ONNX Runtime int8"
HAS_VNNI = "vnni" in nk.isa or nk.isa in ("avx512bf16", "amx")
# For each format, the least speed over each peer.
ENCODER_TARGETS = {"Q8_0": {EAGER: 2, DYNAMIC: 1.1, ONNX: 1.1} if HAS_VNNI else {DYNAMIC: 1}, "f32": {EAGER: 1}}
DECODER_TARGETS = {"Q8_0": {EAGER: 2} if HAS_VNNI else {DYNAMIC: 1}}
NEW_TOKENS = 32


def medians(contenders: dict[str, Work], rounds: int) -> dict[str, float]:
    """The median seconds of each. They take turns, so that a busy moment of the machine hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    repeats = {name: max(1, int(0.1 / timeit.timeit(work, number=1))) for name, work in contenders.items()}
    for _ in range(rounds):
        for name, work in contenders.items():
            # The threads of one contender must have stopped spinning before the next begins.
            time.sleep(0.2 if torch.get_num_threads() > 1 else 0)
            times[name].append(timeit.timeit(work, number=repeats[name]) / repeats[name])
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def print_rows(task: str, seconds: dict[str, float], accuracy: dict[str, str], targets: dict[str, Any]) -> None:
    for name, own in seconds.items():
        cells = [task, str(torch.get_num_threads()), name, f"{own * 1e3:.4g}"]
        for peer in (EAGER, DYNAMIC, ONNX):
            target = targets.get(name, {}).get(peer) if peer in seconds else None
            verdict = f" (target {target:g}{', MISSED' if seconds[peer] / own < target else ''})" if target else ""
            cells.append(f"{seconds[peer] / own:.2f}{verdict}" if peer in seconds else "")
        print("|", " | ".join([*cells, accuracy.get(name, "")]), "|", flush=True)


def variants(name: str, formats: list[str]) -> dict[str, Any]:
    model = load(name)
    dynamic = torch.ao.quantization.quantize_dynamic(model, {nn.Linear})
    return {EAGER: model, DYNAMIC: dynamic} | {weights: optimize(copy.deepcopy(model), weights) for weights in formats}


class _HiddenStates(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Any:
        return self.model(input_ids=input_ids, attention_mask=attention_mask)[0]


def onnx_int8(name: str, batch: Inputs) -> bytes:
    """By ONNX Runtime's recipe: export, fuse with its optimizer for transformers, and quantize dynamically."""
    encoder = load(name, attn_implementation="eager")
    model, config = _HiddenStates(encoder).eval(), encoder.config
    axes = {key: {0: "batch", 1: "tokens"} for key in batch}
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/model.onnx"
        torch.onnx.export(model, tuple(batch.values()), path, input_names=list(batch), dynamic_axes=axes, dynamo=False)
        optimize_model(path, "bert", config.num_attention_heads, config.hidden_size).save_model_to_file(path)
        quantize_dynamic(path, path, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
        return bytes(onnx.load(path).SerializeToString())


def onnx_model(graph: bytes) -> Callable[..., list[Tensor]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(graph, options)
    return lambda **batch: [torch.from_numpy(session.run(None, {key: each.numpy() for key, each in batch.items()})[0])]


def time_encoder(name: str, options: argparse.Namespace) -> None:
    models, batches = variants(name, options.weights), {"": inputs(name)}
    is_text = name in (MINILM, BERT)
    if is_text:
        graph, batches = onnx_int8(name, batches[""]), {", 16 x 128": batches[""], ", 12 tokens": text(name, 1, 12)}
    for size, batch in batches.items():
        accuracy: dict[str, str] = {}
        for threads in options.threads:
            torch.set_num_threads(threads)
            contenders = models | ({ONNX: onnx_model(graph)} if is_text else {})
            works: dict[str, Work] = {key: functools.partial(model, **batch) for key, model in contenders.items()}
            if not accuracy:
                results = {key: work()[0] for key, work in works.items()}
                accuracy = {key: f"cosine {worst_cosine(each, results[EAGER]):.4f}" for key, each in results.items()}
            targets = ENCODER_TARGETS if size == ", 16 x 128" else {}
            print_rows(name.split("/")[1] + size, medians(works, options.rounds), accuracy, targets)


def time_decoder(name: str, options: argparse.Namespace) -> None:
    models, batch = variants(name, options.weights), inputs(name)
    accuracy = {key: f"perplexity {perplexity(model(**batch).logits, batch):.2f}" for key, model in models.items()}
    for task, prompt, tokens in (("prompt of 512", 512, 1), (f"generating {NEW_TOKENS}", 1, NEW_TOKENS)):
        settings = text(name, 1, prompt) | {"min_new_tokens": tokens, "max_new_tokens": tokens, "do_sample": False}
        works: dict[str, Work] = {key: functools.partial(model.generate, **settings) for key, model in models.items()}
        for threads in options.threads:
            torch.set_num_threads(threads)
            targets = DECODER_TARGETS if name == SMOLLM2 else {}
            print_rows(f"{name.split('/')[1]}, {task}", medians(works, options.rounds), accuracy, targets)


def time_tiny_layer(_name: str, options: argparse.Namespace) -> None:
    """nn.Linear is F.linear and the call of a module, which our layer pays too."""
    layer, x = nn.Linear(64, 64), torch.randn(1, 64)
    calls: dict[str, Any] = {
        EAGER: layer,
        "F.linear alone": functools.partial(nn.functional.linear, weight=layer.weight, bias=layer.bias),
    }
    calls |= {weights: optimize(copy.deepcopy(layer), weights) for weights in options.weights}
    torch.set_num_threads(1)
    works: dict[str, Work] = {key: functools.partial(call, x) for key, call in calls.items()}
    print_rows("A layer of 64 x 64, one row", medians(works, 50 * options.rounds), {}, {"Q8_0": {EAGER: 1}})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", default="", help="a regular expression for the names of the models")
    parser.add_argument("--weights", nargs="+", default=["Q8_0", "i8", "f32"])
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    torch.set_grad_enabled(False)
    print(f"nkernels on the path {nk.isa}, PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}\n")
    print(f"| Task | Threads | Contender | ms | Times {EAGER} | Times {DYNAMIC} | Times {ONNX} | Accuracy |")
    print("|---" * 8 + "|")
    timers = dict.fromkeys((MINILM, BERT, VIT, WHISPER), time_encoder) | dict.fromkeys((SMOLLM2, GPT2), time_decoder)
    for name, timer in (timers | {"tiny layer": time_tiny_layer}).items():
        if re.search(options.filter, name):
            timer(name, options)


if __name__ == "__main__":
    main()
