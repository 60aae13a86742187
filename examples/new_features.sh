#!/bin/sh
# Each new feature added to the baseline: Tables 5 to 7 and section 3.6.2 of Pradhan et al.
#
# Usage: new_features.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

f1() {
    rates "$name" "$1" | cut -c 15-
}

try() {
    name=with-$1
    shift
    fit "$name" none "$train" "$@"
    score "$name"
    classified=$(accuracy "$name")
    row "$name" "$classified" "$(f1 Identification)" "$(f1 Overall)" "$(f1 ARGM-LOC)" "$(f1 ARGM-TMP)"
}

row '' 'Class.' '   Id.' '  Both' '   LOC' '   TMP'
try nothing --features baseline
try entities --features paper --without head_tag --without partial_path --without verb_cluster
for feature in head_tag verb_cluster partial_path compressed_path undirected_path head_cluster; do
    try $feature --features baseline,$feature
done
try head_or_entity --features baseline,head_or_entity --without head_word
