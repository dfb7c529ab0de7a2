"""Pretrained models with inputs for them, and how near an optimized one comes to eager. The tests use these too."""

import subprocess
from pydoc_data.topics import topics
from typing import Any

import torch
import transformers
from torch import Tensor

Inputs = dict[str, Tensor]

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
SMOLLM2, GPT2 = "HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"
VIT, WHISPER = "google/vit-base-patch16-224", "openai/whisper-tiny"

_CLASSES = {
    SMOLLM2: transformers.AutoModelForCausalLM,
    GPT2: transformers.AutoModelForCausalLM,
    VIT: transformers.AutoModelForImageClassification,
    WHISPER: transformers.AutoModelForSpeechSeq2Seq,
}


def load(name: str, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return _CLASSES.get(name, transformers.AutoModel).from_pretrained(name, dtype=torch.float32, **options).eval()


def text(name: str, rows: int, tokens: int) -> Inputs:
    """The openings of chapters of Python's reference manual, which every Python has."""
    chapters = [" ".join(chapter.split()[8:]) for _, chapter in sorted(topics.items()) if len(chapter) > 8 * tokens]
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    batch = tokenizer(chapters[:rows], truncation=True, max_length=tokens, return_tensors="pt")
    return {key: batch[key] for key in ("input_ids", "attention_mask")}


def inputs(name: str) -> Inputs:
    """The pictures are random smooth colours, and the speech is eSpeak's, with eager's transcript of it."""
    if name == VIT:
        colours = torch.randn(2, 3, 7, 7, generator=torch.Generator().manual_seed(0)) / 2
        return {"pixel_values": torch.nn.functional.interpolate(colours, 224, mode="bicubic")}
    if name == WHISPER:
        sentence = "The quick brown fox jumps over the lazy dog, and then it sleeps in the sun for the rest of the day."
        sound = subprocess.run(["espeak-ng", "--stdout", sentence], capture_output=True, check=True).stdout
        # After a header of 44 bytes come 22,050 samples a second, and Whisper takes 16,000.
        samples = torch.frombuffer(bytearray(sound[44:]), dtype=torch.int16)[None, None] / 32768
        samples = torch.nn.functional.interpolate(samples, scale_factor=16_000 / 22_050, mode="linear")[0, 0]
        extractor = transformers.AutoFeatureExtractor.from_pretrained(name)
        features = extractor(samples.numpy(), sampling_rate=16_000, return_tensors="pt").input_features
        transcript = load(name).generate(features, return_dict_in_generate=True).sequences
        return {"input_features": features, "decoder_input_ids": transcript}
    return text(name, 8, 256) if name in (SMOLLM2, GPT2) else text(name, 16, 128)


def worst_cosine(actual: Tensor, expected: Tensor) -> float:
    """Between the items of two batches. An item's tokens are averaged, as they are in a sentence's embedding."""
    actual, expected = (each.mean(1) if each.dim() == 3 else each for each in (actual, expected))
    return float(torch.cosine_similarity(actual.double(), expected.double()).min())


def perplexity(logits: Tensor, batch: Inputs) -> float:
    return float(
        torch.nn.functional.cross_entropy(logits[:, :-1].flatten(0, 1), batch["input_ids"][:, 1:].flatten()).exp()
    )
