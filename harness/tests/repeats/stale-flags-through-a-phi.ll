; subject: llc-22 -O2
; target: armv7a-linux-gnueabihf
; same bug as: 59ae4cea5b
; because: the same combine turns `subs` into `sub`
define i32 @f(i32 %a, i32 %b) {
entry:
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %pair, 1
  %wide = zext i1 %carry to i32
  %fits = icmp ule i32 %wide, 0
  br i1 %fits, label %yes, label %done
yes:
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ -1, %yes ]
  ret i32 %result
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
