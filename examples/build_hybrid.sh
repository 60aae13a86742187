#!/bin/sh
# Builds the bundled OUT/hybrid.model. Needs the train extra. An interrupted run resumes when the
# command is repeated. Options after OUT go to train-encoder, and overrule those below.
#
# Usage: build_hybrid.sh CORPORA OUT [OPTION...]
set -eu
corpora=${1:?usage: build_hybrid.sh CORPORA OUT [OPTION...]} out=${2:?}
shift 2
"$(dirname "$0")/build_lexicon.sh" "$corpora" "$out"

srl train-encoder "$corpora/ewt.train.conll.xz" "$corpora/masc.train.conll.xz" \
    --also "$out/derived.conll" 0.4 --partial "$corpora/examples.train.conll.xz" 0.5 \
    --partial "$out/derived.partial.conll" 0.4 --frames "$out/frames" --lexicon "$out/lexicon.model" \
    --encoder sentence-transformers/all-MiniLM-L12-v2 --layers 10 --keep 0.7 0.6 --rate 3e-4 \
    --epochs 10 --threads 2 -o "$out/hybrid.model" "$@"
