#!/bin/sh
# Makes the small files that the transcripts read, in the current folder.
set -e
sh "$(dirname "$0")/../0.1.0/inputs.sh"
ffmpeg -v error -i photo.png -vf crop=16:16:8:8 part.png
ffmpeg -v error -i gray.png -vf 'geq=255*gt(X\,31)' halves.png
ffmpeg -v error -f lavfi -i color=0x00ff00:size=8x8 -vf format=rgba,pad=64:48:28:20:black@0 -frames:v 1 \
    strokes.png
cp "$(dirname "$0")/model.json" bands.json
