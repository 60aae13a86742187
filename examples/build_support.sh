#!/bin/sh
# Builds OUT/predicates.model and OUT/senses.model, after build_lexicon.sh.
# HELD_OUT comes from held_out_trees.sh.
#
# Usage: build_support.sh CORPORA HELD_OUT OUT
set -eu
corpora=${1:?usage: build_support.sh CORPORA HELD_OUT OUT} held_out=${2:?} out=${3:?}
ewt=$corpora/ewt.train.conll.xz masc=$corpora/masc.train.conll.xz
skeletons=$corpora/skeletons.train.conll.xz charniak=$corpora/ewt.train.charniak.mrg.xz
"$(dirname "$0")/build_lexicon.sh" "$corpora" "$out"

# EWT alone: the other corpora leave most noun and adjective predicates unmarked.
srl featurize "$ewt" "$ewt" "$ewt" --trees "$held_out" --trees "$charniak" \
    --system predicates --with "$out/lexicon.model" -o "$out/predicates.svm"
srl train-ova "$out/predicates.svm" --size 0.3 -o "$out/predicates.model"

srl featurize "$ewt" "$ewt" "$ewt" "$masc" "$skeletons" "$corpora/examples.train.conll.xz" \
    --trees "$held_out" --trees "$charniak" \
    --per-roleset 200 --system senses --with "$out/lexicon.model" -o "$out/senses.svm"
srl train-ova "$out/senses.svm" --size 1.2 -o "$out/senses.model"
