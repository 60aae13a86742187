#!/bin/sh
# Trains Musillo and Merlo's Models 1 to 3, and prints their Tables 2 to 4 for two settings:
# the Wall Street Journal sample of nltk_data (for non-commercial use), and MASC with CRAFT.
# Needs the train extra. Get the sample with: python -m nltk.downloader treebank
#
# Usage: paper_parsers.sh CORPORA NLTK_DATA OUTPUT_DIR
set -eu
usage="usage: paper_parsers.sh CORPORA NLTK_DATA OUTPUT_DIR"
corpora=${1:?$usage} wsj=${2:?$usage}/corpora/treebank/combined out=${3:?$usage}
mkdir -p "$out"
cat "$wsj"/wsj_00*.mrg "$wsj"/wsj_01[0-5]*.mrg > "$out/wsj.train.mrg"
cat "$wsj"/wsj_01[6-9]*.mrg > "$out/wsj.test.mrg"

# run NAME TEST_TREES TRAINING_ARGUMENTS...
run() {
    name=$1 test=$2
    shift 2
    for model in 1 2 3; do
        stem=$out/$name.$model
        srl train-parser "$@" --paper-model $model -o "$stem.parser"
        srl convert "$test" --format tokens |
            srl parse --input tokens --jobs 1 --model "$stem.parser" -o "$stem.mrg"
        echo "== $name, Model $model"
        srl score "$test" "$stem.mrg" --confusion
    done
}

run wsj "$out/wsj.test.mrg" "$out/wsj.train.mrg" --epochs 10
run masc "$corpora/masc.dev.mrg.xz" "$corpora/masc.train.mrg.xz" \
    --also "$corpora/craft.train.mrg.xz" 0.1 --epochs 8
