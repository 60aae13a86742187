#!/bin/sh
# Builds the parts that every role model rests on: OUT/lexicon.model, predicates.model and
# senses.model. HELD_OUT comes from held_out_trees.sh. Needs the train extra, for the word classes.
#
# Usage: build_support.sh CORPORA HELD_OUT OUT
set -eu
corpora=${1:?usage: build_support.sh CORPORA HELD_OUT OUT} held_out=${2:?} out=${3:?}
ewt=$corpora/ewt.train.conll.xz masc=$corpora/masc.train.conll.xz
skeletons=$corpora/skeletons.train.conll.xz charniak=$corpora/ewt.train.charniak.mrg.xz
mkdir -p "$out"

tar -xf "$corpora/frames.tar.xz" -C "$out"
[ -f "$out/lexicon.model" ] || srl lexicon --alone "$ewt" "$masc" "$skeletons" --frames "$out/frames" \
    --encoder sentence-transformers/all-MiniLM-L6-v2 -o "$out/lexicon.model"

# EWT alone: the other corpora leave most noun and adjective predicates unmarked.
srl featurize "$ewt" "$ewt" "$ewt" --trees "$held_out" --trees "$charniak" \
    --system predicates --with "$out/lexicon.model" -o "$out/predicates.svm"
srl train-ova "$out/predicates.svm" --size 0.3 -o "$out/predicates.model"

srl featurize "$ewt" "$ewt" "$ewt" "$masc" "$skeletons" --trees "$held_out" --trees "$charniak" \
    --per-roleset 200 --system senses --with "$out/lexicon.model" -o "$out/senses.svm"
srl train-ova "$out/senses.svm" --size 1.2 -o "$out/senses.model"
