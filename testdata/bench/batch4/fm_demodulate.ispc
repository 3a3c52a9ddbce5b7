// FM demodulation of interleaved 16-bit I/Q samples: the phase step between neighbours.
// call: demodulate(s, out, 0.8f, n)
// outliers: 0.0001
export void demodulate(const uniform int16 iq[], uniform float audio[], uniform float gain, uniform int count) {
    foreach (i = 0 ... count) {
        float lastI = iq[2 * i], lastQ = iq[2 * i + 1];
        float nextI = iq[2 * i + 2], nextQ = iq[2 * i + 3];
        audio[i] = gain * atan2(nextQ * lastI - nextI * lastQ, nextI * lastI + nextQ * lastQ);
    }
}
