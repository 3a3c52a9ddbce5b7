// Library functions reach the instructions that each machine has for them.

#define IDIOM(name, T, statement) \
    export void name(uniform T from[], uniform T to[], uniform int k[]) { \
        T a = from[programIndex], b = from[programCount + programIndex]; \
        statement; \
    }
#define GIVES(name, T, expression) IDIOM(name, T, to[programIndex] = expression)

GIVES(least, float, min(a, b))                  // sse2=minps avx2=vminps avx512skx=vminps
GIVES(greatest, uint32, max(a, b))              // sse4=pmaxud avx2=vpmaxud neon=umax
GIVES(magnitude, int32, abs(a))                 // sse4=pabsd avx2=vpabsd neon=abs
GIVES(root, double, sqrt(a))                    // sse2=sqrtpd avx2=vsqrtpd neon=fsqrt
GIVES(down, float, floor(a))                    // sse2!=call|jmp sse4=roundps avx2=vroundps avx512skx=vrndscaleps neon=frintm
GIVES(nearest, double, round(a))                // sse2!=call|jmp sse4=roundpd neon=frintn
GIVES(ones, int32, popcnt(a))                   // avx512icl=vpopcntd neon=cnt
GIVES(leading, int32, count_leading_zeros(a))   // avx512skx=vplzcntd neon=clz

GIVES(mean_up, uint8, avg_up(a, b))             // sse2=pavgb avx2=vpavgb neon=urhadd
GIVES(mean_down, uint16, avg_down(a, b))        // neon=uhadd
GIVES(capped_sum, int16, saturating_add(a, b))  // sse2=paddsw avx2=vpaddsw neon=sqadd
GIVES(capped_rest, uint8, saturating_sub(a, b)) // sse2=psubusb avx2=vpsubusb neon=uqsub

GIVES(dot_us, int32, dot4add_u8i8packed(a, b, a))         // sse2=pmaddwd avx2=vpmaddwd avx2vnni=vpdpbusd avx512icl=vpdpbusd neon/cortex-a510=usdot neon/cortex-a55=sdot
GIVES(dot_us_sat, int32, dot4add_u8i8packed_sat(a, b, a)) // avx2vnni=vpdpbusds avx512icl=vpdpbusds
GIVES(dot_uu, uint32, dot4add_u8u8packed(a, b, a))        // avx512icl=vpdpbusd neon/cortex-a55=udot
GIVES(dot_ss, int32, dot4add_i8i8packed(a, b, a))         // avx2vnni=vpdpbusd neon/cortex-a55=sdot
GIVES(dot_halves, int32, dot2add_i16i16packed_sat(a, b, a)) // avx512skx=vpmaddwd avx512icl=vpdpwssds

GIVES(widened, float, half_to_float((uint16)k[programIndex])) // sse2!=call avx2=vcvtph2ps neon=fcvtl
GIVES(narrowed, int32, float_to_half(floatbits(a)))           // sse2!=call avx2=vcvtps2ph neon=fcvtn

GIVES(permuted, float, shuffle(a, k[programIndex]))           // sse4=pshufb avx2=vperm(d|ps) avx512skx=vperm(d|ps) neon=tbl
GIVES(permuted2, float, shuffle(a, b, k[programIndex]))       // avx512skx=vperm[it]2(d|ps) neon=tbl
GIVES(summed, int32, reduce_add(a))                           // neon=addv
GIVES(summed_bytes, uint8, reduce_add(a))                     // neon=addv
GIVES(lowest, uint16, reduce_min(a))                          // neon=uminv
GIVES(counted, float, popcnt(a < b))                          // avx2=vmovmskps avx2=popcnt[lq]?
IDIOM(kept, float, if (a < b) packed_store_active(to, a))     // avx2=vperm(d|ps) avx2!=vp?maskmov\w* avx512skx=vp?compress(d|ps) neon=tbl
IDIOM(spread, float, if (a < b) packed_load_active(to, &a); from[programIndex] = a) // avx2=vperm(d|ps) avx512skx=vp?expand(d|ps)
IDIOM(woven, float, soa_to_aos4(a, b, a * b, a + b, to))      // avx2!=vextractps avx512skx!=vscatter\w* neon=st4
IDIOM(unwoven, float, aos_to_soa2(to, &a, &b); from[programIndex] = a / b) // avx2!=vgather\w*|vinsertps neon=ld2

IDIOM(streamed_out, float, streaming_store(to, a))            // sse2=movnt(ps|dq) avx2=vmovnt(ps|dq) avx512skx=vmovnt(ps|dq)
GIVES(streamed_in, int32, streaming_load(from))               // sse4=movntdqa avx2=vmovntdqa
IDIOM(fetched, float, prefetch_l2(to))                        // sse2=prefetcht1 neon=prfm
IDIOM(ticket, int32, to[0] = atomic_add_global(k, 1))         // sse2=xaddl
IDIOM(tally, int32, atomic_add_global(k, a))                  // avx2=lock avx2!=j\w+
IDIOM(timed, int64, to[0] = clock())                          // sse2=rdtsc neon=mrs
IDIOM(drawn, int64, rdrand(to))                               // avx2=rdrandq sse4!=rdrandq
