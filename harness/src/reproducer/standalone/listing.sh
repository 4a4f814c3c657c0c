# qemu-arm has no processor that lacks what this one does, so LLVM's disassembler judges that.
# It takes a missing half-precision instruction for one of a coprocessor.
objcopy=$(find_tool llvm-objcopy "${LLVM_OBJCOPY:-}") || give_up "llvm-objcopy is missing"
objdump=$(find_tool llvm-objdump "${LLVM_OBJDUMP:-}") || give_up "llvm-objdump is missing"
"$objcopy" --remove-section=.ARM.attributes "$tmp/repro.o" "$tmp/bare.o" ||
    give_up "llvm-objcopy fails"
# For a CPU that it does not know, it only warns.
"$objdump" -d --triple=thumb-none-eabi --mcpu="$cpu" "$tmp/bare.o" >"$tmp/listing" 2>"$tmp/errors" &&
    [ ! -s "$tmp/errors" ] || give_up "llvm-objdump cannot disassemble for $cpu"
missing=$(grep -E '<unknown>|[[:space:]]p[0-9]+,' "$tmp/listing" | sed 's/^ *//; s/:.*//; q')
if [ -n "$missing" ]; then
    echo "the code: expected only instructions of $cpu, actual another at .text+0x$missing"
    echo "the code is wrong"
    exit 1
fi
