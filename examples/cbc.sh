#!/bin/sh
# The constituent-by-constituent labeler: Tables 3, 9 and 13 of Pradhan et al. With a parser's
# trees for both files, Table 10 too.
#
# Usage: cbc.sh TRAIN TEST [TRAIN_TREES TEST_TREES]
. "$(dirname "$0")/experiment.sh"

report() {
    title=$1
    shift
    score "$@"
    classified=$(accuracy "$@")
    row "$title" "$(rates "$1" Identification)" "$classified" "$(rates "$1" Overall)"
}

row '' '      Identification' 'Class.' '                Both'
row '' "$PRF" '     A' "$PRF"
fit baseline soft "$train" --features baseline
report 'baseline (Table 3)' baseline
fit paper soft "$train" --features paper
report 'paper (Table 9)' paper
if [ $# -eq 2 ]; then
    fit parsed soft "$train" --features paper --trees "$1" --align
    report "paper, on a parser's trees (Table 10)" parsed --trees "$2"
    srl label --model "$WORK/parsed.model" --predicates given --trees "$2" "$test" |
        srl score "$test" --align -o "$WORK/lenient.score"
    row 'the same, with gold spans trimmed' "$(rates lenient Identification)" '     -' \
        "$(rates lenient Overall)"
fi

echo
srl score "$test" "$WORK/paper.jsonl" --against "$WORK/baseline.jsonl" --thresholds
