#!/bin/sh
# A compiler with a planted fault: llc between two runs of a sed script.
# usage: stand-in.sh RELEASE SCRIPT IN OUT
set -e
sed -f "$2" "$3" >"$4.ll"
"llc-$1" -O2 -mattr=+neon "$4.ll" -o "$4.s"
sed -f "$2" "$4.s" | "llvm-mc-$1" -triple=armv7a-linux-gnueabihf -mattr=+neon -filetype=obj -o "$4"
