#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It puts a virtual environment in $AUTOGRADER_ROOT/venv.
# In a checkout of pgmgrade it also builds the cases of $PGMGRADE_ASSIGNMENT, which a bundle brings along.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}
mkdir -p "$root"
root=$(cd "$root" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")"
requirements=requirements.txt
[ -d reference ] && requirements=autograder/building/packaging/pins.txt

# Student code runs as another user, who cannot reach a Python in somebody's home folder.
python=python3
case $(python3 -c 'import sys; print(sys.base_prefix)') in
  /root/* | /home/*) /usr/bin/python3 -c 'import ensurepip, sys; assert sys.version_info >= (3, 10)' 2>/dev/null &&
    python=/usr/bin/python3 ;;
esac
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "This autograder needs Python 3.10 or later, and the image has $("$python" -V 2>&1). Choose Ubuntu 22.04." >&2
  exit 1
fi
if ! "$python" -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-venv libseccomp2
fi

# An image that has this torch already saves the download.
torch=$(sed -n 's/^torch==\([^ ]*\).*/\1/p' "$requirements")
has_torch() { "$1" -c "import sys, torch; sys.exit(torch.__version__.split('+')[0] != '$torch')" 2>/dev/null; }
shared=$(has_torch "$python" && echo --system-site-packages || true)
[ -x "$root/venv/bin/python" ] || "$python" -m venv $shared "$root/venv"
python=$root/venv/bin/python
install() { "$python" -m pip install --quiet --no-cache-dir --disable-pip-version-check "$@"; }
if [ -n "$torch" ] && ! has_torch "$python"; then
  # The default build is for CUDA and takes several GB. PyTorch's own index has the CPU build.
  install --no-deps "torch==$torch+cpu" 2>/dev/null ||
    install --no-deps --index-url https://download.pytorch.org/whl/cpu "torch==$torch+cpu"
fi
install -r "$requirements"

"$python" -m compileall -q autograder
"$python" -c 'import matplotlib.pyplot' 2>/dev/null || true  # builds its font cache now, and not in every run
cases=$PWD/cases.gz
if [ -d reference ]; then
  cases=$root/built/bundle.zip
  mkdir -p "$root/built" && chmod 700 "$root/built"
  [ ! -e "$cases" ] || mv --backup=numbered "$cases" "$root/built/earlier.zip"  # the only copy of its secret cases
  PGMGRADE_CACHE=$root/built "$python" -m autograder bundle "${PGMGRADE_ASSIGNMENT:-chain-crf}" --out "$cases" >/dev/null
fi

chmod go= .  # as run_autograder will
"$python" -m autograder.engine.entry.rehearsal "$cases"
