#!/bin/sh
# Three classifiers on the same rows, the true arguments with baseline features: Table 14 of
# Pradhan et al. PYTHON is an interpreter with libsvm and scikit-learn, by default python3.
#
# Usage: other_classifiers.sh TRAIN TEST
. "$(dirname "$0")/experiment.sh"

fit ours none "$train" --features baseline
row '' '     A'
classified=$(accuracy ours)
row 'srl train-ova' "$classified"

srl featurize "$test" --like "$WORK/ours.svm" -o "$WORK/test.svm"
grep -v '^0 ' "$WORK/ours.svm" > "$WORK/arguments.train" # label 0 is NULL
grep -v '^0 ' "$WORK/test.svm" > "$WORK/arguments.test"
"${PYTHON:-python3}" - "$WORK/arguments.train" "$WORK/arguments.test" <<'OTHERS'
import sys

from libsvm import svmutil
from sklearn.datasets import load_svmlight_files
from sklearn.tree import DecisionTreeClassifier

train, test = (svmutil.svm_read_problem(path) for path in sys.argv[1:])
machine = svmutil.svm_train(*train, "-t 1 -d 2 -g 1 -r 1 -c 1 -e 0.001 -q")
accuracy = svmutil.svm_predict(*test, machine, "-q")[1][0]
print(f"{'LIBSVM, pairwise':44}  {accuracy:6.1f}")

x, y, test_x, test_y = load_svmlight_files(sys.argv[1:], zero_based=False)
tree = DecisionTreeClassifier(random_state=0).fit(x.astype("float32"), y)
print(f"{'scikit-learn decision tree':44}  {100 * tree.score(test_x, test_y):6.1f}")
OTHERS
