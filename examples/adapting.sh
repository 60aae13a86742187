#!/bin/sh
# A bundled model, that model adapted, and a model trained from nothing, by the amount of data.
# BASE names the bundled system, by default cbc.
#
# Usage: adapting.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"
system=${BASE:-cbc}

f1() {
    rates "$1" Overall | awk '{ printf "%12s", $3 }'
}

srl label --system "$system" --predicates given "$test" | srl score "$test" -o "$WORK/bundled.score"
srl convert "$train" -o "$WORK/all.conll"
all=$(grep -c '^$' "$WORK/all.conll")

row Sentences '     Bundled' 'From nothing' '     Adapted'
for count in 100 500 "$all"; do
    [ "$count" -le "$all" ] || continue
    part=$WORK/first$count.conll
    awk -v count="$count" 'BEGIN { RS = ""; ORS = "\n\n" } NR <= count' "$WORK/all.conll" > "$part"
    fit "new$count" soft "$part"
    score "new$count"
    srl train-ova "$WORK/new$count.svm" --adapt "$system" -o "$WORK/adapted$count.model" \
        > "$WORK/adapted$count.log" 2>&1
    score "adapted$count"
    row "$count" "$(f1 bundled)" "$(f1 "new$count")" "$(f1 "adapted$count")"
done
