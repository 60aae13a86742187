#!/bin/sh
# Rebuilds the bundled parser as OUTPUT_DIR/english.model. Needs the train extra.
# An interrupted run resumes when the command is repeated. PARSER holds further options.
#
# Usage: train_parser.sh CORPORA OUTPUT_DIR
set -eu
corpora=${1:?usage: train_parser.sh CORPORA OUTPUT_DIR}
out=${2:?usage: train_parser.sh CORPORA OUTPUT_DIR}
mkdir -p "$out"

# MASC's two files hold the same sentences: the columns have roles, the trees function labels.
srl train-parser "$corpora/ewt.train.conll.xz" \
    --also "$corpora/masc.train.conll.xz" 0.35 \
    --also "$corpora/masc.train.mrg.xz" 0.5 \
    --foreign "$corpora/craft.train.mrg.xz" 0.08 \
    --keep 0.45 0.27 --epochs 20 ${PARSER:-} -o "$out/english.model"
