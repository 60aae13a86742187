#!/bin/sh
# The word-by-word labelers without their paths: Table 19 of Pradhan et al.
#
# Usage: chunker_ablation.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

try() {
    system=$1 path=$2
    shift 2
    fit "pathless-$system" soft "$train" --system "$system" --features paper "$@" \
        $(for place in -2 -1 '' +1 +2; do echo "--without $path$place"; done)
    score "pathless-$system"
    row "$system without $path" "$(rates "pathless-$system" Overall)"
}

fit tags none "$train" --system tags
fit chunks none "$train" --system chunks --with "$WORK/tags.model"
row '' "$PRF"
try chunker1 path
try chunker2 flat_path --with "$WORK/chunks.model"
