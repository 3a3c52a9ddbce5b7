/* Draws a Julia set with fractal.ispc and with the same loop in C, and compares their speed. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "fractal.h"

enum { WIDTH = 1280, HEIGHT = 800, PIXELS = WIDTH * HEIGHT, LIMIT = 255 };

static void fractal_in_c(int width, int height, int limit, int steps[]) {
    float pixel = 3.2f / width;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            float x = (column - width / 2) * pixel;
            float y = (row - height / 2) * pixel;
            int n = 0;
            while (n < limit && x * x + y * y < 4) {
                float next_x = x * x - y * y - 0.79f;
                y = 2 * x * y + 0.15f;
                x = next_x;
                n++;
            }
            steps[row * width + column] = n;
        }
    }
}

static double best_milliseconds(void (*draw)(int, int, int, int *), int steps[]) {
    double best = 1e30;
    for (int round = 0; round < 5; round++) {
        clock_t start = clock();
        draw(WIDTH, HEIGHT, LIMIT, steps);
        double took = (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
        best = took < best ? took : best;
    }
    return best;
}

/* Writes a BMP file with one byte a pixel. Its numbers are little-endian, like every spmdc target. */
static int write_picture(const char *path, const int steps[]) {
    enum { START = 54 + 4 * 256 };
    const uint32_t header[] = {START + PIXELS, 0, START, 40, WIDTH, HEIGHT, 1 | 8 << 16, 0, PIXELS, 0, 0, 256, 0};
    FILE *file = fopen(path, "wb");
    if (!file)
        return 0;
    fputs("BM", file);
    fwrite(header, sizeof header, 1, file);
    for (uint32_t n = 0; n < 256; n++) {
        uint32_t rest = 255 - n, green = 255 - rest * rest / 255, blue = 255 - rest * rest * rest * rest / (255 * 255 * 255);
        uint32_t colour = n << 16 | green << 8 | blue;
        fwrite(&colour, 4, 1, file);
    }
    for (int i = 0; i < PIXELS; i++)
        fputc(steps[i], file);
    return !ferror(file) & (fclose(file) == 0);
}

int main(int argc, char **argv) {
    static int scalar[PIXELS], vector[PIXELS];
    const char *path = argc > 1 ? argv[1] : "fractal.bmp";
    double in_c = best_milliseconds(fractal_in_c, scalar);
    double in_ispc = best_milliseconds(fractal, vector);

    /* Fused multiply-adds round differently, which changes some pixels on the set's edge. */
    int same = 0;
    for (int i = 0; i < PIXELS; i++)
        same += scalar[i] == vector[i];
    printf("scalar C %6.1f ms\nspmdc    %6.1f ms, %.1f times as fast (%.1f%% of pixels equal)\n",
           in_c, in_ispc, in_c / in_ispc, 100.0 * same / PIXELS);
    if (!write_picture(path, vector)) {
        perror(path);
        return EXIT_FAILURE;
    }
    printf("wrote %s\n", path);
    return same > PIXELS * 0.95 ? EXIT_SUCCESS : EXIT_FAILURE;
}
