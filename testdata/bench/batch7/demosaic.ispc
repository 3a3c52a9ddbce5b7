// Bilinear demosaicing of a padded RGGB Bayer image into interleaved RGB.
// call: demosaic(b, bytes, w + 2, h + 2)
static int pixel(const uniform uint8 raw[], int width, int x, int y) {
    return raw[y * width + x];
}

export void demosaic(const uniform uint8 raw[], uniform uint8 rgb[], uniform int width, uniform int height) {
    foreach (y = 1 ... height - 1, x = 1 ... width - 1) {
        int centre = pixel(raw, width, x, y);
        int across = pixel(raw, width, x - 1, y) + pixel(raw, width, x + 1, y);
        int down = pixel(raw, width, x, y - 1) + pixel(raw, width, x, y + 1);
        int corners = pixel(raw, width, x - 1, y - 1) + pixel(raw, width, x + 1, y - 1) +
                      pixel(raw, width, x - 1, y + 1) + pixel(raw, width, x + 1, y + 1);
        int red, green, blue;
        if (y % 2 == 0 && x % 2 == 0) {
            red = centre;
            green = (across + down) / 4;
            blue = corners / 4;
        } else if (y % 2 == 0) {
            red = across / 2;
            green = centre;
            blue = down / 2;
        } else if (x % 2 == 0) {
            red = down / 2;
            green = centre;
            blue = across / 2;
        } else {
            red = corners / 4;
            green = (across + down) / 4;
            blue = centre;
        }
        int at = 3 * (y * width + x);
        rgb[at] = red;
        rgb[at + 1] = green;
        rgb[at + 2] = blue;
    }
}
