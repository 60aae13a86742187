#!/bin/sh
# Builds the parts that --features paper reads: entities.model and clusters.model.
#
# Usage: build_paper_support.sh CORPORA LEXICON OUTPUT_DIR
set -eu
out=${3:?usage: build_paper_support.sh CORPORA LEXICON OUTPUT_DIR}
corpora=$1 lexicon=$2
mkdir -p "$out"

srl featurize --system entities "$corpora/masc.train.entities.xz" --with "$lexicon" -o "$out/entities.svm"
srl train-ova "$out/entities.svm" -o "$out/entities.model"

raw=$out/masc.raw.mrg
[ -s "$raw" ] || srl parse "$corpora/masc.raw.txt.xz" -o "$raw"
srl cluster "$corpora/ewt.train.mrg.xz" "$corpora/masc.train.mrg.xz" "$corpora/craft.train.mrg.xz" \
    "$raw" --with "$lexicon" -o "$out/clusters.model"
