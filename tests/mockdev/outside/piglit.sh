#!/usr/bin/env bash
# Runs piglit's OpenCL API programs on PoCL and on the mock, and fails if one passes only on PoCL. The
# package installs 2 GB, so this unpacks the few programs that it needs.
# Usage: piglit.sh ACCORD_MOCK [accord-mock options]
set -euo pipefail
mock=$(realpath "$1")
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
apt-get -qq download piglit
dpkg --fsys-tarfile piglit*.deb | tar x --wildcards '*/bin/cl-api-*' '*/bin/cl-custom-*' '*libpiglitutil*'
root=$(echo "$work"/usr/lib/*/piglit)
export LD_LIBRARY_PATH=$root/lib

result() {
  { timeout 120 "$@" 2>&1 || echo '"result": "fail"'; } | sed -n 's/.*"result": "\([a-z]*\)".*/\1/p' | tail -n 1
}

status=0
for program in "$root"/bin/cl-*; do
  on_pocl=$(result env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd "$program")
  on_mock=$(result "$mock" --quiet "$@" -- "$program")
  echo "${program##*/}: PoCL $on_pocl, mock $on_mock"
  if [[ $on_pocl == pass && $on_mock != pass && ! ($on_mock == skip && $program == *image*) ]]; then status=1; fi
done
exit "$status"
