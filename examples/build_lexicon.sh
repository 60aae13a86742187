#!/bin/sh
# Writes what every role model rests on: OUT/frames, lexicon.model, meanings.model and the
# sentences that `srl derive` makes. Needs the train extra. Files already in OUT are kept.
# ENCODER names another encoder for the word classes.
#
# Usage: build_lexicon.sh CORPORA OUT
set -eu
corpora=${1:?usage: build_lexicon.sh CORPORA OUT} out=${2:?}
ewt=$corpora/ewt.train.conll.xz masc=$corpora/masc.train.conll.xz
mkdir -p "$out"

if [ ! -f "$out/lexicon.model" ]; then
    tar -xf "$corpora/frames.tar.xz" -C "$out"
    srl lexicon --alone "$ewt" "$masc" "$corpora/skeletons.train.conll.xz" --frames "$out/frames" \
        --encoder "${ENCODER:-sentence-transformers/all-MiniLM-L6-v2}" -o "$out/lexicon.model"
fi
[ -f "$out/meanings.model" ] ||
    srl lexicon --meanings --frames "$out/frames" -o "$out/meanings.model"

[ -f "$out/derived.conll" ] || srl derive "$ewt" --frames "$out/frames" -o "$out/derived.conll"
# These two corpora mark only some of their predicates.
[ -f "$out/derived.partial.conll" ] || srl derive "$corpora/examples.train.conll.xz" "$masc" \
    --frames "$out/frames" -o "$out/derived.partial.conll"
