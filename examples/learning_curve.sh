#!/bin/sh
# Accuracy by the size of the training set, with a plot: Figure 6 of Pradhan et al.
# PYTHON is the interpreter that srl is installed in, by default python3.
#
# Usage: learning_curve.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

srl convert "$train" -o "$WORK/all.conll"
for step in 32 16 8 4 2 1; do
    part=$WORK/every$step.conll
    awk -v step=$step 'BEGIN { RS = ""; ORS = "\n\n" } (NR - 1) % step == 0' "$WORK/all.conll" > "$part"
    fit every$step soft "$part" --features paper
    score every$step
    row "$(grep -c '^$' "$part")" "$(rates every$step Identification)" "$(rates every$step Overall)"
done > "$WORK/curve"

row '' '      Identification' '                Both'
row Sentences "$PRF" "$PRF"
cat "$WORK/curve"
"${PYTHON:-python3}" - "$WORK/curve" <<'PLOT'
import sys

import numpy
import plotille

size, _, _, found, _, recall, f1 = numpy.loadtxt(sys.argv[1], unpack=True)
figure = plotille.Figure()
figure.width, figure.height, figure.with_colors = 60, 16, False
figure.x_label, figure.y_label = "sentences", "percent"
figure.set_x_limits(0, size.max())
figure.register_label_formatter(float, lambda value, chars, **_: f"{value:<{chars}.0f}")
for curve, marker, name in (found, "i", "identification F1"), (f1, "f", "F1"), (recall, "r", "recall"):
    figure.plot(size.tolist(), curve.tolist(), marker=marker, label=name)
print(figure.show(legend=True))
PLOT
