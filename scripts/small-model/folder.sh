# shellcheck shell=bash
# Sets `folder`, and keeps every program's caches and settings inside it.
folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/target/small-model
export HOME=$folder/home TMPDIR=$folder/tmp MAMBA_ROOT_PREFIX=$folder/mamba
unset XDG_{CACHE,CONFIG,DATA,STATE}_HOME CONDA_PKGS_DIRS PIP_CACHE_DIR HF_HOME HF_HUB_CACHE LLAMA_CACHE
mkdir -p "$HOME" "$TMPDIR"
