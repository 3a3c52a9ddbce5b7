// Table-driven CRC-32 of fixed-length records, one record a lane. Any table takes the same time.
// call: checksum((void *)k, b, 24, (void *)ints, n / 4 + 1)
export void checksum(const uniform uint32 table[], const uniform uint8 records[], uniform int recordSize,
                     uniform uint32 sums[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 crc = 0xffffffffu;
        for (uniform int j = 0; j < recordSize; j++)
            crc = table[(crc ^ records[i * recordSize + j]) & 255] ^ (crc >> 8);
        sums[i] = ~crc;
    }
}
