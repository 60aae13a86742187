#!/bin/sh
# PropBank I on the Wall Street Journal sample of nltk_data, as wsj.train.conll and wsj.test.conll.
# The sample is for non-commercial use. Get it with: python -m nltk.downloader propbank treebank
#
# Usage: wsj_sample.sh NLTK_DATA OUTPUT_DIR
set -eu
corpora=${1:?usage: wsj_sample.sh NLTK_DATA OUTPUT_DIR}/corpora
out=${2:?usage: wsj_sample.sh NLTK_DATA OUTPUT_DIR}
mkdir -p "$out"

split() {
    grep -E "wsj_0($2)" "$corpora/propbank/prop.txt" > "$out/wsj.$1.prop"
    srl convert "$out/wsj.$1.prop" --treebank "$corpora/treebank/combined" -o "$out/wsj.$1.conll"
}

split train '0|1[0-5]' # wsj_0001 to wsj_0159
split test '1[6-9]'    # wsj_0160 to wsj_0199
