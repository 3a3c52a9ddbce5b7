// Shuffles read any lane; reductions, scans and packed accesses use only the active ones.
#include "expect.isph"

// Small enough for float16 to add a gang of them exactly.
#define VALUE(T, lane) (T)(((lane) * 7 + 3 + hidden_zero) % 23 - 9)

template <typename T> static noinline void shuffles(T v) {
    int reversed = programCount - 1 - programIndex + hidden_zero, spread = (programIndex * 3 + hidden_zero) % (2 * programCount);
    EXPECT(extract(v, 2) == VALUE(T, 2) && broadcast(v, 1 + hidden_zero) == VALUE(T, 1));
    EXPECT(insert(v, 1 + hidden_zero, (uniform T)50) == (programIndex == 1 ? (T)50 : v));
    EXPECT(shuffle(v, reversed) == VALUE(T, reversed));
    EXPECT(shuffle(v, (T)77, spread) == (spread < programCount ? VALUE(T, spread) : (T)77));
    EXPECT(rotate(v, -1) == VALUE(T, (programIndex - 1) & (programCount - 1)));
    EXPECT(shift(v, -2) == (programIndex < 2 ? (T)0 : VALUE(T, programIndex - 2)));
    for (uniform int offset = -programCount - 1; offset <= programCount + 1; offset++) {
        int from = programIndex + offset;
        EXPECT(rotate(v, offset) == VALUE(T, from & (programCount - 1)));
        EXPECT(shift(v, offset) == (from >= 0 && from < programCount ? VALUE(T, from) : (T)0));
    }
}

template <typename T> static noinline void reductions(T v, uniform int mask) {
    uniform T sum = 0, least = VALUE(uniform T, programCount - 1), greatest = least, same = 0;
    uniform T sums[programCount], packed[programCount + 1];
    uniform int count = 0;
    EACH_LANE_IN(mask, lane) {
        uniform T x = VALUE(uniform T, lane);
        sums[lane] = sum;
        sum += x;
        least = count == 0 || x < least ? x : least;
        greatest = count == 0 || x > greatest ? x : greatest;
        count++;
    }
    EXPECT(reduce_add(v) == sum && reduce_min(v) == least && reduce_max(v) == greatest);
    EXPECT(exclusive_scan_add(v) == sums[programIndex]);
    EXPECT(reduce_equal(v) == (count == 1));
    EXPECT(reduce_equal(select(lanes_of(mask), (T)5, (T)6), &same) && same == (uniform T)5);

    packed[count] = 99;
    EXPECT(packed_store_active(packed, v) == count && packed[count] == (uniform T)99);
    EXPECT(packed[exclusive_scan_add((varying int)1)] == v);
    T loaded = 0;
    EXPECT(packed_store_active2(packed, v + (T)1) == count);
    EXPECT(packed_load_active(packed, &loaded) == count && loaded == v + (T)1);
}

template <typename T> static void lanes_of_type() {
    T v = VALUE(T, programIndex);
    for (uniform int mask = 0; mask < MASKS; mask++) {
        if (lanes_of(mask)) {
            shuffles(v);
            reductions(v, mask);
        }
    }
}

template <typename T> static noinline void bitwise_scans(uniform int mask) {
    uniform T ors[programCount], seen = 0;
    EACH_LANE_IN(mask, lane) {
        ors[lane] = seen;
        seen |= (uniform T)(1 << lane % 7);
    }
    T bit = (T)(1 << programIndex % 7);
    EXPECT(exclusive_scan_or(bit) == ors[programIndex] && exclusive_scan_and(~bit) == ~ors[programIndex]);
}

static noinline void votes(bool on, uniform int mask) {
    uniform uint64 lanes = 0;
    EACH_LANE_IN(mask, lane) lanes |= 1ull << lane;
    EXPECT(lanemask() == lanes && packmask(programIndex > 0) == (lanes & ~1ull));
    EXPECT(all(on) && any(on) && none(!on) && any(programIndex == 0) == (mask == 0));
    EXPECT(popcnt(programIndex > 0) == popcnt((uniform int64)(lanes >> 1)));
    EXPECT(extract(on, 0) == (mask == 0) && extract(insert(on, 0, true), 0));
}

// Inactive lanes keep what they had, and running sums of floats go in lane order.
static void particulars() {
    uniform int source[1] = {42};
    int kept = -1;
    if (programIndex == 2 + hidden_zero)
        packed_load_active(source, &kept);
    EXPECT(kept == (programIndex == 2 ? 42 : -1));
    EXPECT(packed_store_active(kept == 42, source, programIndex) == 1 && source[0] == 2);

    float absorbing = programIndex == hidden_zero ? 0x1p24f : 1.f;
    EXPECT(exclusive_scan_add(absorbing) == (programIndex == 0 ? 0 : 0x1p24f));
}

export uniform int check() {
    lanes_of_type<int8>();
    lanes_of_type<uint16>();
    lanes_of_type<int32>();
    lanes_of_type<uint64>();
    lanes_of_type<float16>();
    lanes_of_type<float>();
    lanes_of_type<double>();
    for (uniform int mask = 0; mask < MASKS; mask++) {
        bool on = lanes_of(mask);
        if (on) {
            bitwise_scans<uint8>(mask);
            bitwise_scans<int64>(mask);
            votes(on, mask);
        }
    }
    particulars();
    return failures;
}
