#!/bin/sh
# From TEST to OTHER, a file from another domain: Tables 20 to 23 of Pradhan et al.
#
# Usage: new_domain.sh TRAIN TEST OTHER
. "$(dirname "$0")/experiment.sh"
other=${1:?usage: new_domain.sh TRAIN TEST OTHER}

fit paper soft "$train" --features paper
fit chunker1 soft "$train" --system chunker1 --features paper
fit tags none "$train" --system tags
fit chunks none "$train" --system chunks --with "$WORK/tags.model"
fit chunker2 soft "$train" --system chunker2 --features paper --with "$WORK/chunks.model"

for test in "$test" "$other"; do
    row "$(basename "$test")" "$PRF"
    score paper
    for line in Identification Overall 'Core roles'; do
        row "cbc: $line" "$(rates paper "$line")"
    done
    for system in chunker1 chunker2; do
        score $system
        row $system "$(rates $system Overall)"
    done
    srl featurize "$test" --like "$WORK/paper.svm" -o "$WORK/test.svm"
    srl coverage "$WORK/paper.svm" "$WORK/test.svm" \
        --features predicate,path --features predicate,head_word \
        --features verb_cluster,path --features verb_cluster,head_word \
        --features path --features head_word
    echo
done
