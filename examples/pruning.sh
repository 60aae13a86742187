#!/bin/sh
# The three pruning strategies: Table 8 of Pradhan et al.
#
# Usage: pruning.sh TRAIN TEST [FEATURES]
. "$(dirname "$0")/experiment.sh"
features=${1:-paper}

row '' "$PRF"
for way in hard soft none; do
    fit "$features-$way" $way "$train" --features "$features"
    score "$features-$way"
    row $way "$(rates "$features-$way" Overall)"
done

soft=$WORK/$features-soft
srl featurize "$test" --like "$soft.svm" -o "$WORK/test.svm"
echo "In TRAIN, soft pruning $(cat "$soft.removed")"
printf 'In TEST, its filter '
srl prune "$WORK/test.svm" --like "$soft.pruned.svm" -o "$WORK/test.pruned.svm"
