#!/bin/sh
# Builds the bundled chunker1.model and chunker2.model, both in two passes.
# PREDICATES and SENSES are the classifiers for full trees, which chunker1 takes over.
#
# Usage: build_chunkers.sh CORPORA LEXICON PREDICATES SENSES OUTPUT_DIR
set -eu
out=${5:?usage: build_chunkers.sh CORPORA LEXICON PREDICATES SENSES OUTPUT_DIR}
corpora=$1 lexicon=$2 predicates=$3 senses=$4
mkdir -p "$out"

# The halves a and b take turns in runs of 200 sentences, so that most documents stay on one side.
for corpus in ewt masc; do
    xz -dc "$corpora/$corpus.train.conll.xz" | awk -v to="$out/$corpus" '
        BEGIN { RS = ""; ORS = "\n\n" } { print > (to (int((NR - 1) / 200) % 2 ? ".b" : ".a")) }'
done
for half in a b; do
    cat "$out/ewt.$half" "$out/masc.$half" > "$out/both.$half"
    cp "$lexicon" "$out/lexicon.$half.model"
    cp "$senses" "$out/tree-senses.$half.model"
done
cp "$lexicon" "$out/lexicon.model"
cp "$senses" "$out/tree-senses.model"

# whole SYSTEM BELOW CORPUS MEGABYTES LABELS [OPTION...]
# Trains on both halves. Each half's rows come from the classifier BELOW as trained on the other.
whole() {
    system=$1 below=$out/$2 corpus=$out/$3 size=$4 labels=$5
    shift 5
    srl featurize --system "$system" "$corpus.a" "$corpus.b" "$@" --with "$below.model" \
        --held-out "$below.b.model" --held-out "$below.a.model" --min-count 2 -o "$out/rows.svm"
    srl train-ova "$out/rows.svm" --min-count 2 --size "$size" --labels "$labels" -o "$out/$system.model"
}

# halves SYSTEM BELOW [OPTION...]
# Trains on each half alone, for the classifiers above this one.
halves() {
    system=$1 below=$out/$2
    shift 2
    for pair in a:b b:a; do
        srl featurize --system "$system" "$out/both.${pair%:*}" "$@" --with "$below.${pair%:*}.model" \
            --held-out "$below.${pair#*:}.model" --min-count 2 -o "$out/rows.svm"
        srl train-ova "$out/rows.svm" --min-count 2 --no-refit --labels 48 \
            -o "$out/$system.${pair%:*}.model"
    done
}

halves tags lexicon
srl featurize --system tags "$out/ewt.a" "$out/ewt.b" --with "$lexicon" -o "$out/rows.svm"
srl train-ova "$out/rows.svm" --size 3.5 --labels 48 -o "$out/tags.model"
halves chunks tags
whole chunks tags both 1.2 16
halves senses chunks --flat
whole senses chunks both 1 2 --flat
whole predicates chunks ewt 0.3 2 --flat # MASC marks few predicates but verbs
halves boundaries2 senses
whole boundaries2 senses both 3 3
whole chunker2 boundaries2 both 6 32 --two-pass --with "$out/predicates.model"

halves boundaries1 tree-senses
whole boundaries1 tree-senses both 1 3
whole chunker1 boundaries1 both 4 32 --two-pass --with "$predicates"
