#!/usr/bin/env bash
# Usage: wheel.sh PYTHON WHEEL
# Installs the wheel into a new virtual environment, and segments on both back ends from there. The
# environment borrows NumPy from PYTHON, so that no network is needed.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" -m venv --system-site-packages "$scratch"
"$scratch/bin/pip" install --quiet --no-index --no-deps --ignore-installed "$2"
cd "$scratch"
bin/python - <<'TEXT'
import pathlib, sys, numpy as np, quadrille
folder = pathlib.Path(quadrille.__file__).parent
assert folder.is_relative_to(sys.prefix) and (folder / "_methods.pyi").exists()
halves = np.indices((64, 64))[1] >= 32
image = halves + np.random.default_rng(0).normal(0, 0.2, halves.shape)
for device in ("gl", "cpu"):
    result = quadrille.segment(image, classes=2, device=device)
    assert result.report.device == device and np.mean(result.labels == halves) > 0.99
TEXT
