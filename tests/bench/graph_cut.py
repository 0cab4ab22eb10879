"""The segmentation energy in NumPy, and its minimisation by alpha-expansion."""
import ctypes
from pathlib import Path
from typing import Iterable

import numpy as np


def data_terms(image: np.ndarray, means: Iterable[np.ndarray],
               covariances: Iterable[np.ndarray]) -> np.ndarray:
    """costs[y, x, class], less each site's smallest."""
    pixels = np.atleast_3d(image).astype(np.float64)
    terms = []
    for mean, covariance in zip(means, covariances):
        lower = np.linalg.cholesky(covariance)
        white = (pixels - mean) @ np.linalg.inv(lower).T
        terms.append(np.log(lower.diagonal()).sum() + np.einsum("yxc,yxc->yx", white, white) / 2)
    costs = np.stack(terms, axis=-1)
    return costs - costs.min(axis=-1, keepdims=True)


def energy(costs: np.ndarray, labels: np.ndarray, beta: float = 1.0) -> float:
    pairs = [(labels[:, 1:], labels[:, :-1]), (labels[1:], labels[:-1]),
             (labels[1:, 1:], labels[:-1, :-1]), (labels[1:, :-1], labels[:-1, 1:])]
    data = np.take_along_axis(costs, labels[..., None].astype(int), axis=-1).sum()
    return float(data + beta * sum(np.count_nonzero(a != b) for a, b in pairs))


def expand(build: Path, costs: np.ndarray, beta: float = 1.0) -> np.ndarray:
    library = ctypes.CDLL(str(build / "tests" / "libexpansion.so"))
    labels = costs.argmin(axis=-1).astype(np.uint8)
    height, width, classes = costs.shape
    library.alpha_expansion(width, height, classes, ctypes.c_void_p(costs.ctypes.data),
                            ctypes.c_double(beta), ctypes.c_void_p(labels.ctypes.data))
    return labels
