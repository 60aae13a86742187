#!/bin/sh
# Builds OUT/hybrid.model: a teacher, its labels for plain text, and the student that learns from
# them. Needs the train extra. An interrupted run resumes when the command is repeated.
# ENCODER names another encoder, and TEACHER and STUDENT hold further options for their training.
#
# Usage: build_hybrid.sh CORPORA OUT
set -eu
corpora=${1:?usage: build_hybrid.sh CORPORA OUT} out=${2:?}
"$(dirname "$0")/build_lexicon.sh" "$corpora" "$out"

train() {
    srl train-encoder "$corpora/ewt.train.conll.xz" "$corpora/masc.train.conll.xz" \
        --also "$out/derived.conll" 0.4 --partial "$corpora/examples.train.conll.xz" 0.5 \
        --partial "$out/derived.partial.conll" 0.4 \
        --frames "$out/frames" --lexicon "$out/lexicon.model" --threads 2 "$@"
}

[ -f "$out/teacher.model" ] || train --encoder "${ENCODER:-FacebookAI/roberta-base}" \
    --frozen 3 --head 256 192 2 --epochs 6 --as-teacher ${TEACHER:-} -o "$out/teacher.model"

set --
for text in "$corpora"/raw.*.txt.xz; do
    taught=$out/$(basename "$text" .txt.xz).conll
    [ -f "$taught" ] || srl teach "$text" --input text --teacher "$out/teacher.model" \
        --lexicon "$out/lexicon.model" -o "$taught"
    set -- "$@" --also "$taught" 0.3
done

[ -f "$out/hybrid.model" ] || train "$@" --teacher "$out/teacher.model" --layers 8 --keep 0.3 0.2 \
    --dropout 0.05 --rate 1.5e-4 --epochs 10 ${STUDENT:-} -o "$out/hybrid.model"
