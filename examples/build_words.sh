#!/bin/sh
# Builds OUT/words.xz, the list by which a word that is hyphenated at a line's end is made whole.
# It has the words that the corpora use twice, unless they more often write them with a hyphen.
#
# Usage: build_words.sh CORPORA OUT
set -eu
corpora=${1:?usage: build_words.sh CORPORA OUT} out=${2:?}
mkdir -p "$out"
export LC_ALL=C

xz -dc "$corpora"/raw.*.txt.xz "$corpora/masc.raw.txt.xz" "$corpora/ewt.train.txt.xz" |
    tr A-Z a-z | tr -cs a-z- '\n' | awk -F- '
        { for (i = 1; i <= NF; i++) uses[$i]++ }
        NF == 2 && $1 != "" && $2 != "" { hyphenated[$1 $2]++ }
        END { for (word in uses) if (uses[word] > 1 && uses[word] >= hyphenated[word]) print word }
    ' | sort | xz -9e > "$out/words.xz"
