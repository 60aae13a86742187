#!/bin/sh
# Builds OUT/student.model, an encoder for hybrid: first a teacher, then its labels for plain text,
# then the student. Needs the train extra. An interrupted run resumes when the command is repeated.
# ENCODER names another encoder, and TEACHER and STUDENT hold further options for their training.
#
# Usage: distil_hybrid.sh CORPORA OUT
set -eu
corpora=${1:?usage: distil_hybrid.sh CORPORA OUT} out=${2:?}

train() {
    "$(dirname "$0")/build_hybrid.sh" "$corpora" "$out" \
        --encoder "${ENCODER:-FacebookAI/roberta-base}" "$@"
}

[ -f "$out/teacher.model" ] || train --layers 12 --frozen 3 --keep 1 1 --head 256 192 2 \
    --rate 7e-5 --epochs 6 --as-teacher ${TEACHER:-} -o "$out/teacher.model"

set --
for text in "$corpora"/raw.*.txt.xz; do
    taught=$out/$(basename "$text" .txt.xz).conll
    [ -f "$taught" ] || srl teach "$text" --input text --teacher "$out/teacher.model" \
        --lexicon "$out/lexicon.model" -o "$taught"
    set -- "$@" --also "$taught" 0.3
done

[ -f "$out/student.model" ] || train "$@" --teacher "$out/teacher.model" --layers 8 --keep 0.3 0.2 \
    --dropout 0.05 --rate 1.5e-4 ${STUDENT:-} -o "$out/student.model"
