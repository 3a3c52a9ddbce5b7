; Rounds to float with an odd last bit if inexact, so that rounding twice is as good as once.
define internal half @__truncdfhf2(double %x) nounwind {
  %nearest = fptrunc double %x to float
  %back = fpext float %nearest to double
  %bits = bitcast float %nearest to i32
  %xBits = bitcast double %x to i64
  %backBits = bitcast double %back to i64
  %overshot = icmp ugt i64 %backBits, %xBits
  %step = zext i1 %overshot to i32
  %towardZero = sub i32 %bits, %step
  %odd = or i32 %towardZero, 1
  %inexact = fcmp one double %back, %x
  %chosen = select i1 %inexact, i32 %odd, i32 %bits
  %single = bitcast i32 %chosen to float
  %result = fptrunc float %single to half
  ret half %result
}
