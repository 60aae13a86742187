#!/bin/sh
# Builds the bundled model for trees as OUT/cbc.model. HELD_OUT comes from held_out_trees.sh.
# Steps whose model is already in OUT are skipped.
#
# Usage: build_model.sh CORPORA HELD_OUT OUT
set -eu
corpora=${1:?usage: build_model.sh CORPORA HELD_OUT OUT} held_out=${2:?} out=${3:?}
ewt=$corpora/ewt.train.conll.xz masc=$corpora/masc.train.conll.xz
skeletons=$corpora/skeletons.train.conll.xz charniak=$corpora/ewt.train.charniak.mrg.xz

[ -f "$out/senses.model" ] || "$(dirname "$0")/build_support.sh" "$corpora" "$held_out" "$out"

if [ ! -f "$out/wordless.model" ]; then
    srl featurize "$skeletons" --system wordless --with "$out/lexicon.model" \
        --per-roleset 500 --min-count 2 -o "$out/wordless.svm"
    srl prune "$out/wordless.svm" --threshold 0.98 --min-count 3 -o "$out/wordless.pruned.svm"
    srl train-ova "$out/wordless.pruned.svm" --min-count 2 --labels 32 --size 3.5 --no-refit \
        -o "$out/wordless.model"
fi

# Plain text of several kinds, as the encoder of the bundled hybrid labels it.
if [ ! -f "$out/taught.conll" ]; then
    for text in "$corpora"/raw.*.txt.xz; do
        xz -dc "$text" | awk 'NF && NR % 5 == 1 { print; print "" }'
    done > "$out/taught.txt"
    srl teach "$out/taught.txt" --input text --lexicon "$out/lexicon.model" -o "$out/taught.conll" \
        --teacher "$(dirname "$0")/../src/srl/models/hybrid.model"
fi

# EWT three times: with our parser's trees, with Charniak's, and with its own.
srl featurize "$ewt" "$ewt" "$ewt" "$masc" "$skeletons" "$corpora/examples.train.conll.xz" \
    "$out/derived.conll" "$out/taught.conll" --trees "$held_out" --trees "$charniak" \
    --with "$out/predicates.model" --with "$out/senses.model" --with "$out/wordless.model" \
    --per-roleset 100 --min-count 3 -o "$out/cbc.svm"
srl prune "$out/cbc.svm" --threshold 0.93 --vote 0.5 --min-count 3 --size 0.7 -o "$out/cbc.pruned.svm"
# The temperatures were chosen on ewt.dev. A tree's style hints at how often it is wrong.
srl train-ova "$out/cbc.pruned.svm" --min-count 2 --labels 32 --size 13.5 -o "$out/cbc.model" \
    --temperature style=newer 0.85 --temperature style=functions 1.12 --temperature style=older 1.3
