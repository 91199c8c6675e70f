"""Writes SmolLM2's published weights as a GGUF file: convert.py FOLDER OUTPUT.

llama.cpp's own converter needs PyTorch, which is larger than everything else here together.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]


def tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """Reads a safetensors file of bfloat16, which is the upper half of a float32."""
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        halves = np.fromfile(file, dtype="<u2")
    index.pop("__metadata__", None)
    for name, entry in index.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, not BF16")
        start, end = (offset // 2 for offset in entry["data_offsets"])
        widened = halves[start:end].astype(np.uint32) << 16
        yield name, widened.view(np.float32).reshape(entry["shape"])


def interleave(weight: Tensor, head_size: int) -> Tensor:
    """Puts each rotary pair in adjacent rows. As published, they are half a head apart."""
    pairs = np.arange(head_size).reshape(2, -1).T.ravel()
    heads = np.arange(0, len(weight), head_size)
    return weight[np.add.outer(heads, pairs).ravel()]


def add_tokenizer(writer: gguf.GGUFWriter, path: Path) -> None:
    tokenizer = json.loads(path.read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    control = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)


def convert(folder: Path, output: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    add_tokenizer(writer, folder / "tokenizer.json")

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weight in tensors(folder / "model.safetensors"):
        layer = name.removesuffix(".weight")
        if layer.endswith(("q_proj", "k_proj")):
            weight = interleave(weight, head_size)
        writer.add_tensor(f"{names[layer]}.weight", weight.astype(np.float16) if weight.ndim > 1 else weight)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
