// Positions on elliptical orbits: Newton's method on Kepler's equation until each lane converges.
// call: locate(f, f + n, out, out + n, n)
// tolerance: 0.005
static float eccentricAnomaly(float mean, float eccentricity) {
    float anomaly = eccentricity < 0.8f ? mean : PI;
    for (int iteration = 0; iteration < 20; iteration++) {
        float step = (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
        anomaly -= step;
        if (abs(step) < 1e-4f)
            break;
    }
    return anomaly;
}

export void locate(const uniform float phases[], const uniform float eccentricities[], uniform float x[],
                   uniform float y[], uniform int count) {
    foreach (i = 0 ... count) {
        float e = 0.9f * eccentricities[i];
        float anomaly = eccentricAnomaly(2 * PI * phases[i], e);
        x[i] = cos(anomaly) - e;
        y[i] = sqrt(1 - e * e) * sin(anomaly);
    }
}
