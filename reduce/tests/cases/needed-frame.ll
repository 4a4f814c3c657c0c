; Parameters that only take up registers stay, while their users go.
; input: 1 2 3 4
; needs: float @f(float %v0, double %v1, float %v2
; shape: ret.fp
; lacks: i32
define float @f(float %v0, double %v1, float %v2, i32 %d) {
  %narrow = fptrunc double %v1 to float
  %number = sitofp i32 %d to float
  %ab = fadd float %v0, %narrow
  %abc = fmul float %ab, %v2
  %all = fadd float %abc, %number
  ret float %all
}
