# shellcheck shell=bash
# Sourced by the other scripts, which then run from the project's root.
set -euo pipefail

# The comment at the top of a script is its help.
if [[ ${1-} == -h || ${1-} == --help ]]; then
    sed -n '/^# shellcheck /q; s/^# //p' "$0"
    exit 0
fi

CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
