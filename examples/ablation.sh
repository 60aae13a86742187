#!/bin/sh
# What each feature is worth: Tables 11 and 12 of Pradhan et al.
#
# Usage: ablation.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

try() {
    name=$(echo "$*" | tr -cs 'a-z_' -)
    fit "ablated$name" none "$train" "$@"
    score "ablated$name"
    classified=$(accuracy "ablated$name")
    row "$title" "$classified" "$(rates "ablated$name" Identification)"
}

row '' 'Class.' '      Identification'
row '' '     A' "$PRF"
title=all
try --features paper
for left_out in partial_path path predicate head_word head_word,head_tag predicate,verb_cluster \
    head_word,path,predicate,verb_cluster; do
    title="all but $left_out"
    try --features paper $(echo ",$left_out" | sed 's/,/ --without /g')
done
for title in path,predicate path,phrase_type head_word path; do
    try --features "$title"
done
