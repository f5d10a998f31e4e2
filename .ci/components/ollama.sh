#!/usr/bin/env bash
# Installs Ollama, SmolLM2-135M-Instruct and all-MiniLM-L6-v2 under DIR/ollama, and prints the live tests' settings.
# The tests start a server of their own from these files.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: ollama.sh DIR}/ollama"
dir=$(cd "$1/ollama" && pwd)
ollama=$dir/env/bin/ollama

install() {
    [ -x "$ollama" ] || micromamba create -q -y -p "$dir/env" -c conda-forge 'ollama=*=cpu*'
    python3 -m venv "$dir/python"
    "$dir/python/bin/pip" install -q huggingface_hub gguf safetensors numpy
    "$dir/python/bin/python" "$here/ollama/fetch_models.py" "$dir"
    cp "$here"/ollama/*.Modelfile "$dir"

    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    export OLLAMA_HOST=127.0.0.1:$port OLLAMA_NO_CLOUD=1 OLLAMA_MODELS=$dir/models
    HOME=$dir "$ollama" serve >"$dir/install.log" 2>&1 &
    server=$!
    trap 'kill "$server"' EXIT
    for _ in $(seq 100); do
        "$ollama" list >/dev/null 2>&1 && break
        sleep 0.2
    done
    for model in smol minilm; do
        "$ollama" create "$model" -f "$dir/$model.Modelfile" >>"$dir/install.log" 2>&1 || {
            tail "$dir/install.log"
            exit 1
        }
    done
}

recipe=$(cat "$0" "$here"/ollama/*.* | cksum)
if [ "$(cat "$dir/recipe" 2>/dev/null)" != "$recipe" ]; then
    (install) >&2
    echo "$recipe" >"$dir/recipe"
fi
printf 'export ZYRA_LIVE_OLLAMA=%q\n' "$ollama"
printf 'export ZYRA_LIVE_OLLAMA_MODELS=%q\n' "$dir/models"
