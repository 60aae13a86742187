#!/bin/sh
# The word-by-word labeler on full trees: Table 18 of Pradhan et al., and their two-pass proposal.
#
# Usage: chunker1.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

row '' "$PRF"
fit chunker1 soft "$train" --system chunker1 --features paper
score chunker1
row 'chunker1, paper features' "$(rates chunker1 Overall)"

fit boundaries1 none "$train" --system boundaries1
fit two-pass1 none "$train" --system chunker1 --two-pass --with "$WORK/boundaries1.model"
score two-pass1
row 'chunker1, two passes, full features' "$(rates two-pass1 Overall)"
