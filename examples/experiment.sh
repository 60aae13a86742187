# What the experiment scripts share; they source it. Each takes TRAIN and TEST, two role files with
# trees, and prints tables. These variables may be set:
#
#   WORK      a folder in which to keep the files. A model already there is used, not trained again.
#   TRAINING  options for train-ova, such as --no-refit
set -eu
[ $# -ge 2 ] || { echo "usage: $0 TRAIN TEST" >&2; exit 2; }
train=$1 test=$2 examples=$(dirname "$0")
shift 2
if [ -z "${WORK:-}" ]; then
    WORK=$(mktemp -d)
    trap 'rm -rf "$WORK"' EXIT
fi
mkdir -p "$WORK"
export WORK

# fit NAME STRATEGY FEATURIZE-ARGUMENT...: makes NAME.svm, NAME.pruned.svm and NAME.model
fit() {
    base=$WORK/$1 strategy=$2
    shift 2
    [ ! -f "$base.model" ] || return 0
    srl featurize "$@" -o "$base.svm"
    srl prune "$base.svm" --strategy "$strategy" -o "$base.pruned.svm" > "$base.removed"
    srl train-ova "$base.pruned.svm" ${TRAINING:-} -o "$base.model"
}

# score NAME [LABEL-OPTION...]: labels TEST into NAME.jsonl, and scores that into NAME.score
score() {
    base=$WORK/$1
    shift
    srl label --model "$base.model" --predicates given --format jsonl "$@" "$test" -o "$base.jsonl"
    srl score "$test" "$base.jsonl" -o "$base.score"
}

# rates NAME LINE: precision, recall and F1 from a line of NAME.score
rates() {
    awk -v line="^$2 +[0-9]" '
        $0 ~ line { found = sprintf("%6.1f %6.1f %6.1f", $(NF - 2), $(NF - 1), $NF) }
        END { print found ? found : "     -      -      -" }' "$WORK/$1.score"
}

# accuracy NAME [LABEL-OPTION...]: the share of TEST's true arguments that get the right role
accuracy() {
    name=$1
    shift
    srl label --model "$WORK/$name.model" --arguments given "$@" "$test" -o "$WORK/$name.given"
    srl score "$test" "$WORK/$name.given" | awk '/^Classification/ { printf "%6.1f\n", $NF }'
}

row() {
    printf '%-44s' "$1"
    shift
    printf '  %s' "$@"
    echo
}

PRF='     P      R     F1'
