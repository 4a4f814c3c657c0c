; A status word is read although the branch around the read is not taken.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: /load volatile/d;s/^ *br i1/%status = load volatile i32, ptr @g0\n&/
; rule: volatile
; says: load from g0
@status = global i32 0
define i32 @f(i1 %wanted) {
entry:
  br i1 %wanted, label %read, label %done
read:
  %status = load volatile i32, ptr @status
  ret i32 %status
done:
  ret i32 4242
}
