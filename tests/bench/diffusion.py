"""Re-ranking by diffusion: its best settings, and its scores on other kinds of collection."""
import numpy as np
from scipy.spatial.distance import cdist

from harness import Bench, data_files, print_table

SEEDS = range(100, 110)


def score(bench: Bench, distances: np.ndarray, classes: np.ndarray, *flags) -> dict:
    matrix, labels = bench.scratch / "distances.npy", bench.scratch / "classes.txt"
    np.save(matrix, distances.astype(np.float32))
    labels.write_text("".join(f"{item}:{label}\n" for item, label in enumerate(classes)))
    return bench.quadrille("rerank", matrix, "--classes", labels, "--device", "cpu", *flags)


def published(name: str) -> list:
    """The matrix and its classes, if the data are there."""
    found = []
    for path in data_files(f"retrieval/{name}.txt*"):
        stem = path.parent / name.split("-")[0]
        with open(f"{stem}-classes.txt") as lines, open(f"{stem}-list.txt") as names:
            label_of = dict(line.strip().split(":") for line in lines)
            labels = [label_of[each.strip()] for each in names]
        found.append((np.loadtxt(path, np.float32), np.unique(labels, return_inverse=True)[1]))
    return found


def half(distances: np.ndarray, classes: np.ndarray, parity: int) -> tuple:
    kept = classes % 2 == parity
    return distances[np.ix_(kept, kept)], classes[kept]


def groups(seed: int, sizes: list, dimensions: int, noise: float, kind: str = "normal") -> tuple:
    """Noisy copies of random points. With "uneven", some groups are far tighter than others."""
    random = np.random.default_rng(seed)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    draw = random.uniform if kind == "uniform" else random.normal
    spread = np.exp(0.4 * random.normal(size=(len(sizes), 1)))[classes] if kind == "uneven" else 1
    points = draw(size=(len(sizes), dimensions))[classes]
    points = points + noise * spread * random.normal(size=points.shape)
    return cdist(points, points, "cityblock" if kind == "uniform" else "euclidean"), classes


def codes(seed: int) -> tuple:
    """Pairs of 64-bit hashes, whose distances have many ties."""
    random = np.random.default_rng(seed)
    bits = (random.random((200, 64)) < 0.5).repeat(2, 0) ^ (random.random((400, 64)) < 0.14)
    return 64 * cdist(bits, bits, "hamming"), np.arange(400) // 2


def spirals(seed: int) -> tuple:
    random = np.random.default_rng(seed)
    classes = np.arange(600) // 150
    along = np.sqrt(random.uniform(1, 36, 600))
    points = along * np.exp(1j * (along + classes * np.pi / 2))
    points = np.c_[points.real, points.imag] + 0.12 * random.normal(size=(600, 2))
    return cdist(points, points), classes


def digits() -> list:
    try:
        from sklearn.datasets import load_digits
    except ImportError:
        return []
    points, classes = load_digits(return_X_y=True)
    return [(cdist(points, points), classes)]


def collections():
    for name in ("soccer-gch", "soccer-bic", "mpeg7-idsc"):
        yield f"{name}, halves of the classes", [half(*whole, parity) for whole in published(name)
                                                 for parity in (0, 1)]
    yield "Digits", digits()
    made = {"200 pairs, 3 dimensions": ([2] * 200, 3, 0.05),
            "200 pairs, 12 dimensions": ([2] * 200, 12, 0.43),
            "200 pairs, 128 dimensions": ([2] * 200, 128, 1.2),
            "200 pairs, uniform, L1": ([2] * 200, 20, 0.16, "uniform"),
            "200 pairs, uneven noise": ([2] * 200, 32, 0.47, "uneven"),
            "100 groups of 4": ([4] * 100, 16, 0.65),
            "20 groups of 25": ([25] * 20, 16, 0.9),
            "5 groups of 120": ([120] * 5, 16, 1.3),
            "Groups of 1 to 64, uneven": ([1, 2, 4, 8, 16, 32, 64] * 4, 16, 0.7, "uneven")}
    for name, recipe in made.items():
        yield name, [groups(seed, *recipe) for seed in SEEDS]
    yield "200 pairs of hashes", [codes(seed) for seed in SEEDS]
    yield "4 spirals of 150", [spirals(seed) for seed in SEEDS]


def checks(bench: Bench) -> None:
    rows = []
    for name, cases in collections():
        scores = []
        for case in cases:
            paper, ours = score(bench, *case), score(bench, *case, "--variant", "diffusion")
            scores.append([ours["map_before"], paper["map_after"], ours["map_after"]])
        if scores:
            rows.append([name, *(f"{mean:.2f}" for mean in np.mean(scores, 0)),
                         f"{min(after - before for before, _, after in scores):+.2f}"])
    print_table("MAP on other collections",
                ["Collection", "Before", "Modified", "Diffusion", "Its least gain"], rows)


def settings(bench: Bench) -> None:
    grid = [f"--neighbors {k} --alpha {alpha} --iterations {rounds}"
            for k in (8, 10, 15, 20) for alpha in (0.95, 1) for rounds in (2, 3)]
    rows = []
    for name in ("soccer-bic", "mpeg7-idsc"):
        for case in published(name):
            best, flags = max((score(bench, *case, "--variant", "diffusion",
                                     *flags.split())["map_after"], flags) for flags in grid)
            rows.append([name, f"`{flags}`", f"{best:.2f}"])
    print_table(f"The best of {len(grid)} settings", ["Matrix", "Flags", "MAP"], rows)


SECTIONS = {"diffusion-checks": checks, "diffusion-settings": settings}
