#!/bin/sh
# A compiler with a planted fault: llc between two runs of a sed script.
# usage: stand-in.sh RELEASE SCRIPT IN OUT
set -e
triple=$(sed -n 's/^target triple = "\(.*\)"/\1/p' "$3")
case $triple in
thumbv8.1m*) cpu=-mcpu=cortex-m55 ;;
*) cpu=-mattr=+neon ;;
esac
sed -f "$2" "$3" >"$4.ll"
"llc-$1" -O2 "$cpu" "$4.ll" -o "$4.s"
sed -f "$2" "$4.s" | "llvm-mc-$1" -triple="$triple" "$cpu" -filetype=obj -o "$4"
