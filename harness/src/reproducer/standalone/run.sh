#!/bin/sh
# Subject: @SUBJECT@
#
# Compiles repro.ll, links it with a driver that calls it on one input, and runs it in qemu-arm.
# Exits with 1 if the code is wrong, 0 if it is right, and 125 if it cannot be built or run, as
# `git bisect run` expects.
#
# LLVM_MC, LD_LLD and QEMU_ARM or QEMU_ARMEB name those tools. REPRO_OBJECT names an object to test
# instead. REPRO_RUNTIME lists the objects and archives to link it with, instead of those named below.

# shellcheck disable=SC2015 # `A && B || give_up` is meant to give up if either fails

give_up() {
    echo "cannot tell: $1"
    exit 125
}

# The tool that the user chose, or else the one with this name or the newest with a version.
find_tool() {
    if [ -n "$2" ]; then
        command -v "$2"
        return
    fi
    command -v "$1" && return
    release=99
    while [ "$release" -gt 0 ]; do
        command -v "$1-$release" && return
        release=$((release - 1))
    done
    command -v "$1-static"
}

compile() (
    # A leak in a compiler that was built with a sanitizer is no failure.
    export LSAN_OPTIONS="detect_leaks=0:${LSAN_OPTIONS:-}"
@COMPILE@
)

unset CDPATH
here=$(dirname -- "$0")
mc=$(find_tool llvm-mc "${LLVM_MC:-}") || give_up "llvm-mc is missing"
lld=$(find_tool ld.lld "${LD_LLD:-}") || give_up "ld.lld is missing"
qemu=@QEMU@
tmp=$(mktemp -d) && tmp=$(cd -- "$tmp" && pwd) || give_up "there is no temporary folder"
trap 'rm -rf "$tmp"' EXIT
trap 'exit 130' HUP INT TERM

if [ -n "${REPRO_OBJECT:-}" ]; then
    cp -- "$REPRO_OBJECT" "$tmp/repro.o" || give_up "REPRO_OBJECT cannot be read"
else
    cp -- "$here/repro.ll" "$tmp" && compile </dev/null || give_up "repro.ll does not compile"
fi
cat -- "$here/checks.s" "$here/driver.s" "$here/runtime.s" >"$tmp/driver.s" &&
    @ASSEMBLE@
    give_up "the driver does not assemble"
# The compiler's own helpers, if it has any. They come before the driver's, which are weak.
set -- @RUNTIME@
# shellcheck disable=SC2086 # one word for each file
[ -z "${REPRO_RUNTIME:-}" ] || set -- $REPRO_RUNTIME
@LINK@
    give_up "the code does not link"
@LISTING@
model=@MODEL@
"$qemu" -cpu "$model" "$tmp/repro" </dev/null
case $? in
40)
    echo @RIGHT@
    exit 0
    ;;
41)
    echo "the code is wrong"
    exit 1
    ;;
*) give_up "the driver did not finish" ;;
esac
