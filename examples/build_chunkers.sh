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

# whole SYSTEM BELOW CORPUS MEGABYTES [OPTION...]
# Trains on both halves. Each half's rows come from the classifier BELOW as trained on the other.
whole() {
    system=$1 below=$out/$2 corpus=$out/$3 size=$4
    shift 4
    srl featurize --system "$system" "$corpus.a" "$corpus.b" "$@" --with "$below.model" \
        --held-out "$below.b.model" --held-out "$below.a.model" --min-count 2 -o "$out/rows.svm"
    srl train-ova "$out/rows.svm" --min-count 2 --size "$size" -o "$out/$system.model"
}

# halves SYSTEM BELOW [OPTION...]
# Trains on each half alone, for the classifiers above this one.
halves() {
    system=$1 below=$out/$2
    shift 2
    for pair in a:b b:a; do
        srl featurize --system "$system" "$out/both.${pair%:*}" "$@" --with "$below.${pair%:*}.model" \
            --held-out "$below.${pair#*:}.model" --min-count 2 -o "$out/rows.svm"
        srl train-ova "$out/rows.svm" --min-count 2 --no-refit -o "$out/$system.${pair%:*}.model"
    done
}

halves tags lexicon
whole tags lexicon both 2
halves chunks tags
whole chunks tags both 1
halves senses chunks --flat
whole senses chunks both 1.2 --flat
whole predicates chunks ewt 0.6 --flat # MASC marks few predicates but verbs
halves boundaries2 senses
whole boundaries2 senses both 2.5
whole chunker2 boundaries2 both 5 --two-pass --with "$out/predicates.model"

halves boundaries1 tree-senses
whole boundaries1 tree-senses both 1
whole chunker1 boundaries1 both 3 --two-pass --with "$predicates"
