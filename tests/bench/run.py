"""Measures Quadrille beside plain C and its peers, and prints the tables of docs/benchmarks.md.

With QUADRILLE_DATA set to a folder that has bands/, brain/, bsds/, ecssd/, kodak/, middlebury/,
retrieval/, scribbles/, sintel/, spine/, stack/, stereo/ and video/, those are measured too. ANTs'
Atropos is measured if it is on the PATH, and dipy if it is installed.
"""
import argparse
import os
import tempfile
from pathlib import Path

import binding
import colorize
import cutouts
import diffusion
import files
import flow
import gallery
import limits
import matching
import motion
import potts
import primitives
import retrieval
import saliency
import schedule
import search
import segment
import shots
import stereo
import track
import vertebrae
import video
import viewer
import volumes
from harness import ROOT, Bench

MODULES = (segment, volumes, potts, cutouts, colorize, saliency, primitives, matching, vertebrae,
           files, video, motion, flow, track, shots, stereo, retrieval, diffusion, search, schedule,
           viewer, binding, limits, gallery)
SECTIONS = {name: section for module in MODULES for name, section in module.SECTIONS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION",
                        help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--gl", type=int, default=0, metavar="N", help="measure device gl:N")
    parser.add_argument("--objects", type=Path, metavar="FOLDER",
                        help="score saliency on FOLDER/images and FOLDER/masks, in place of ecssd")
    arguments = parser.parse_args()
    for name in set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    with tempfile.TemporaryDirectory() as scratch:
        # The user's calibration is neither followed nor replaced.
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        bench = Bench(ROOT / "build", Path(scratch), f"gl:{arguments.gl}", arguments.objects)
        print(f"OpenGL: {bench.renderer(bench.gl)}. {bench.renderer('cpu')}.")
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
