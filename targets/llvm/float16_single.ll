define internal half @__truncsfhf2(float %x) nounwind {
  %bits = bitcast float %x to i32
  %magnitude = and i32 %bits, u0x7FFFFFFF
  %top = lshr i32 %magnitude, 13

  ; Normal: move the exponent's bias from 127 to 15, and round to even.
  %lastBit = and i32 %top, 1
  %rebiased = sub i32 %magnitude, u0x37FFF001
  %rounded = add i32 %rebiased, %lastBit
  %shifted = lshr i32 %rounded, 13
  %overflows = icmp ugt i32 %shifted, u0x7C00
  %normal = select i1 %overflows, i32 u0x7C00, i32 %shifted

  ; Subnormal: beside 0.5, a float's last place is a float16's.
  %positive = bitcast i32 %magnitude to float
  %aligned = fadd float %positive, 0.5
  %alignedBits = bitcast float %aligned to i32
  %isTiny = icmp ult i32 %magnitude, u0x38800000
  %number = select i1 %isTiny, i32 %alignedBits, i32 %normal

  %nan = or i32 %top, u0x7E00
  %isNaN = icmp ugt i32 %magnitude, u0x7F800000
  %wide = select i1 %isNaN, i32 %nan, i32 %number
  %unsigned = and i32 %wide, u0x7FFF
  %high = lshr i32 %bits, 16
  %sign = and i32 %high, u0x8000
  %signed = or i32 %unsigned, %sign
  %narrow = trunc i32 %signed to i16
  %result = bitcast i16 %narrow to half
  ret half %result
}

define internal float @__extendhfsf2(half %x) nounwind {
  %narrow = bitcast half %x to i16
  %bits = zext i16 %narrow to i32
  %magnitude = and i32 %bits, u0x7FFF
  %shifted = shl i32 %magnitude, 13
  %normal = add i32 %shifted, u0x38000000

  ; A subnormal counts units of 2^-24.
  %units = sitofp i32 %magnitude to float
  %scaled = fmul float %units, 0x3E70000000000000
  %subnormal = bitcast float %scaled to i32
  %isTiny = icmp ult i32 %magnitude, u0x400
  %finite = select i1 %isTiny, i32 %subnormal, i32 %normal

  %special = or i32 %shifted, u0x7F800000
  %isSpecial = icmp uge i32 %magnitude, u0x7C00
  %unsigned = select i1 %isSpecial, i32 %special, i32 %finite
  %signBit = and i32 %bits, u0x8000
  %sign = shl i32 %signBit, 16
  %signed = or i32 %unsigned, %sign
  %result = bitcast i32 %signed to float
  ret float %result
}
