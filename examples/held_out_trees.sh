#!/bin/sh
# Writes OUTPUT_DIR/ewt.train.heldout.mrg: each sentence of ewt.train as parsed by a parser that
# was trained on the other half. Role models learn a parser's errors from it. Needs the train extra.
# PARSER holds further options for their training.
#
# Usage: held_out_trees.sh CORPORA OUTPUT_DIR
set -eu
corpora=${1:?usage: held_out_trees.sh CORPORA OUTPUT_DIR}
out=${2:?usage: held_out_trees.sh CORPORA OUTPUT_DIR}
mkdir -p "$out"

# The halves take turns in runs of 200 sentences, so that most documents stay on one side.
for half in 0 1; do
    xz -dc "$corpora/ewt.train.conll.xz" |
        awk -v half=$half 'BEGIN { RS = ""; ORS = "\n\n" } int((NR - 1) / 200) % 2 == half' \
            > "$out/half$half.conll"
done

for half in 0 1; do
    srl train-parser "$out/half$((1 - half)).conll" \
        --also "$corpora/masc.train.conll.xz" 0.1 \
        --also "$corpora/masc.train.mrg.xz" 0.25 \
        --foreign "$corpora/craft.train.mrg.xz" 0.02 \
        --epochs 2 --rate 3e-4 ${PARSER:-} -o "$out/without$half.parser"
    srl convert "$out/half$half.conll" --format tokens |
        srl parse --input tokens --jobs 1 --model "$out/without$half.parser" -o "$out/half$half.mrg"
done

awk -v out="$out" 'BEGIN {
    while ((getline tree < (out "/half" int(n / 200) % 2 ".mrg")) > 0) { print tree; n++ }
}' > "$out/ewt.train.heldout.mrg"
