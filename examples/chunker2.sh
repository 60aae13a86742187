#!/bin/sh
# The word-by-word labeler on words alone: Table 18 of Pradhan et al., and their two-pass proposal.
# Its tagger and chunker learn from TRAIN too. build_chunkers.sh shows how to do better, by making
# each classifier's rows with others that never saw the same sentences.
#
# Usage: chunker2.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

fit tags none "$train" --system tags
fit chunks none "$train" --system chunks --with "$WORK/tags.model"

row '' "$PRF"
fit chunker2 soft "$train" --system chunker2 --features paper --with "$WORK/chunks.model"
score chunker2
row 'chunker2, paper features' "$(rates chunker2 Overall)"

fit boundaries2 none "$train" --system boundaries2 --with "$WORK/chunks.model"
fit two-pass2 none "$train" --system chunker2 --two-pass --with "$WORK/boundaries2.model"
score two-pass2
row 'chunker2, two passes, full features' "$(rates two-pass2 Overall)"
