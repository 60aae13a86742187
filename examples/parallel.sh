#!/bin/sh
# Label every tree file under a folder with GNU parallel: examples/parallel.sh PARSES ROLES
#
# This suits more files than fit on a command line. Each srl gets many files (-X) and one core.
# The runs share the output folder safely, and a second call does only what is left.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 PARSES ROLES" >&2; exit 2; }

# The shell that parallel starts expands $ROLES, so the folder's name may hold any character.
export ROLES="$2"
find "$1" -type f -name '*.mrg' -print0 |
    parallel -0 -X --no-run-if-empty 'srl label --jobs 1 --output-dir "$ROLES" --' {}
