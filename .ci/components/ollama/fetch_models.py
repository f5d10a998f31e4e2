"""Downloads the two test models, and writes the embedding one as GGUF, since Ollama cannot import its weights."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def download(repository: str, names: list[str], folder: Path) -> None:
    for name in names:
        hf_hub_download(repository, name, local_dir=folder)


def gguf_token(token: str) -> str:
    """WordPiece marks the middle of a word; GGUF marks its start."""
    if token.startswith("[") and token.endswith("]"):
        return token
    return token[2:] if token.startswith("##") else "\u2581" + token


def write_bert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text())
    ids: dict[str, int] = json.loads((source / "tokenizer.json").read_text())["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    writer = gguf.GGUFWriter(target, "bert")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_token_list([gguf_token(token) for token in tokens])
    writer.add_token_types([gguf.TokenType.NORMAL] * len(tokens))
    writer.add_unk_token_id(ids["[UNK]"])
    writer.add_bos_token_id(ids["[CLS]"])
    writer.add_eos_token_id(ids["[SEP]"])
    writer.add_sep_token_id(ids["[SEP]"])
    writer.add_pad_token_id(ids["[PAD]"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for name, tensor in load_file(source / "model.safetensors").items():
        if not name.startswith("pooler.") and name != "embeddings.position_ids":
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main(folder: Path) -> None:
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    download("HuggingFaceTB/SmolLM2-135M-Instruct", files, folder / "smol")
    download("sentence-transformers/all-MiniLM-L6-v2", files, folder / "minilm")
    write_bert(folder / "minilm", folder / "minilm.gguf")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
