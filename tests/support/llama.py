"""A private llama.cpp server with a very small chat model, which is enough to try the protocol."""

import json
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  It gives NumPy the type of the model's weights.
import numpy as np
import requests
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from enricher.servers.ports import free_port
from enricher.servers.processes import Child
from enricher.servers.programs import install_programs

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def read_json(name):
    return json.loads(Path(hf_hub_download(MODEL, name)).read_text(encoding="utf-8"))


def write_gguf(path):
    """The model's makers publish it as safetensors, which llama.cpp does not read."""
    config = read_json("config.json")
    tokenizer = read_json("tokenizer.json")
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, weights in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring dimensions, where the original pairs a head's two halves.
            weights = weights.reshape(-1, 2, half, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        stored = weights.astype(np.float16 if weights.ndim == 2 else np.float32)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(folder, *options):
    """Yields the base URL of its API."""
    program = install_programs("llama.cpp", ["llama.cpp * cpu*"]) / "bin" / "llama-server"
    write_gguf(folder / "model.gguf")
    port = free_port()
    command = [program, "--model", folder / "model.gguf", "--host", "127.0.0.1", "--port", str(port), *options]
    with (folder / "server.log").open("w") as log:
        server = Child(command, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not is_ready(port):
            assert server.is_running, (folder / "server.log").read_text()
            assert time.monotonic() < deadline
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.stop()


def is_ready(port):
    with suppress(requests.ConnectionError):
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=30).ok
    return False
