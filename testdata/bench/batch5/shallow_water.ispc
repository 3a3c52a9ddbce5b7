// One Lax-Friedrichs step of the shallow water equations in a channel with a wall at each end.
// call: flow((void *)d, (void *)doubles, n / 2 + 1, 0.001, 0.1)
#define GRAVITY 9.81f
#define DRY 0.01f

struct Cell {
    double depth;
    double discharge;
};

static Cell flux(Cell c) {
    double velocity = 0;
    if (c.depth > DRY)
        velocity = c.discharge / c.depth;
    Cell result;
    result.depth = c.depth * velocity;
    result.discharge = c.discharge * velocity + GRAVITY * c.depth * c.depth / 2;
    return result;
}

static Cell neighbour(const uniform Cell cells[], int count, int i, int side) {
    if (i + side < 0 || i + side >= count) {
        Cell mirrored = cells[i];
        mirrored.discharge = -mirrored.discharge;
        return mirrored;
    }
    return cells[i + side];
}

export void flow(const uniform Cell now[], uniform Cell next[], uniform int count, uniform double dt, uniform double dx) {
    foreach (i = 0 ... count) {
        Cell left = neighbour(now, count, i, -1);
        Cell right = neighbour(now, count, i, 1);
        Cell fluxLeft = flux(left), fluxRight = flux(right);
        next[i].depth = (left.depth + right.depth) / 2 - dt / (2 * dx) * (fluxRight.depth - fluxLeft.depth);
        next[i].discharge = (left.discharge + right.discharge) / 2 - dt / (2 * dx) * (fluxRight.discharge - fluxLeft.discharge);
    }
}
