// Just enough of Linux for one static, single-threaded program: paging on demand, anonymous
// mmap with guard pages, and output. It talks to the host through the disk; see disk.go.
#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Word;

enum { PAGE = 4096, PRESENT = 1, WRITABLE = 2, PROT_WRITE = 2, MAP_FIXED = 0x10, MAP_ANONYMOUS = 0x20 };
enum { SIGILL = 4, SIGFPE = 8, SIGKILL = 9, SIGSEGV = 11, EBADF = 9, ENOMEM = 12, ENODEV = 19, EINVAL = 22, ENOSYS = 38 };

// Records on the disk. Kinds 1 and 2 are standard output and standard error.
enum { RECORD_END = 0, RECORD_STEP = 3 };

// Region is a range of addresses. A later one hides an earlier one.
typedef struct {
    Word start, end, protection;
    Word diskPage, diskPages; // where its first pages come from; the rest are zero
} Region;

// Header is the first page of the disk.
typedef struct {
    Word entry, stack, outputPage, outputEnd, regionCount;
    Region regions[];
} Header;

extern Word pageTable[], gdt[];
extern char bssEnd[], syscallEntry[];
Word detour(Word instruction);

// Physical address 0 appears at RAM.
enum { RAM = 1 << 30, RAM_SIZE = 384 << 20, MAX_REGIONS = 1 << 16 };
static Header *header;
static Region *regions;
static Word regionCount, nextMapping = 1ul << 36, nextFrame, *freeFrames;

static void outByte(uint16_t port, uint8_t value) { __asm__ volatile("outb %0, %1" ::"a"(value), "d"(port)); }

static uint8_t inByte(uint16_t port) {
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "d"(port));
    return value;
}

static void setMSR(uint32_t msr, Word value) { __asm__ volatile("wrmsr" ::"c"(msr), "a"(value), "d"(value >> 32)); }

// transfer moves one page to or from the ATA disk.
static void transfer(void *memory, Word diskPage, bool write) {
    enum { DATA = 0x1f0, COUNT = 0x1f2, SECTOR = 0x1f3, DRIVE = 0x1f6, COMMAND = 0x1f7, BUSY = 0x80 };
    outByte(DRIVE, 0xe0);
    outByte(COUNT, 8);
    for (int i = 0; i < 3; i++)
        outByte(SECTOR + i, diskPage * 8 >> 8 * i);
    outByte(COMMAND, write ? 0x30 : 0x20);
    for (int sector = 0; sector < 8; sector++) {
        Word count = 128;
        while (inByte(COMMAND) & BUSY) {}
        if (write)
            __asm__ volatile("rep outsl" : "+S"(memory), "+c"(count) : "d"(DATA) : "memory");
        else
            __asm__ volatile("rep insl" : "+D"(memory), "+c"(count) : "d"(DATA) : "memory");
    }
}

static char output[PAGE];
static Word outputLength;

static void emit(const void *bytes, Word length) {
    for (const char *next = bytes; length--;) {
        output[outputLength] = *next++;
        if (++outputLength == PAGE) {
            outputLength = 0;
            if (header->outputPage < header->outputEnd)
                transfer(output, header->outputPage++, true);
        }
    }
}

static void record(uint32_t kind, const void *bytes, uint32_t length) {
    // A bad pointer must fault before the record begins.
    for (Word i = 0; i < length; i += PAGE - ((Word)bytes + i) % PAGE)
        (void)((const volatile char *)bytes)[i];
    emit((uint32_t[]){kind, length}, 8);
    emit(bytes, length);
}

static _Noreturn void end(Word status, Word signal, Word instruction, Word address) {
    record(RECORD_END, (Word[]){status, signal, instruction, address}, 32);
    if (header->outputPage < header->outputEnd)
        transfer(output, header->outputPage, true);
    for (const char *c = "Shutdown"; *c; c++)
        outByte(0x8900, *c);
    __builtin_trap();
}

static Word *newFrame(void) {
    Word *frame = freeFrames;
    if (frame)
        freeFrames = (Word *)*frame;
    else if (nextFrame < RAM + RAM_SIZE)
        frame = (Word *)nextFrame, nextFrame += PAGE;
    else
        end(0, SIGKILL, 0, 0);
    Word *next = frame, count = PAGE / 8;
    __asm__ volatile("rep stosq" : "+D"(next), "+c"(count) : "a"(0ul) : "memory");
    return frame;
}

static Word *frameOf(Word entry) { return (Word *)(RAM + (entry & -PAGE)); }

// pageEntry finds an address in the page tables. It is null if a table is missing and create is false.
static Word *pageEntry(Word address, bool create) {
    Word *table = pageTable;
    for (int shift = 39; shift > 12; shift -= 9) {
        Word *entry = &table[address >> shift & 511];
        if (!*entry && !create)
            return 0;
        if (!*entry)
            *entry = ((Word)newFrame() - RAM) | PRESENT | WRITABLE;
        table = frameOf(*entry);
    }
    return &table[address >> 12 & 511];
}

// protect gives a range a new protection. Its pages fault in again, and keep their contents
// unless discard is set.
static long protect(Word start, Word length, Word protection, bool discard) {
    Word stop = (start + length + PAGE - 1) & -PAGE;
    if (start % PAGE || stop < start || (start < 1ul << 32 && stop > RAM))
        return -EINVAL;
    if (regionCount == MAX_REGIONS)
        return -ENOMEM;
    regions[regionCount++] = (Region){start, stop, protection};
    for (Word address = start; address < stop; address += PAGE) {
        Word *entry = pageEntry(address, false);
        if (!entry) {
            address |= 511 * PAGE;
        } else if (*entry && discard) {
            *frameOf(*entry) = (Word)freeFrames;
            freeFrames = frameOf(*entry);
            *entry = 0;
        } else {
            *entry &= -PAGE;
        }
    }
    __asm__ volatile("mov %0, %%cr3" ::"r"((Word)pageTable - RAM) : "memory");
    return 0;
}

static long map(Word start, Word length, Word protection, Word flags) {
    if (!(flags & MAP_ANONYMOUS))
        return -ENODEV;
    if (!(flags & MAP_FIXED)) {
        start = nextMapping;
        nextMapping += (length + 2 * PAGE - 1) & -PAGE;
    }
    return protect(start, length, protection, true) ?: start;
}

static Region *regionAt(Region *list, Word count, Word address) {
    while (count--)
        if (list[count].start <= address && address < list[count].end)
            return &list[count];
    return 0;
}

typedef struct {
    volatile Word instruction; // or clang drops a store to it
} Frame;

__attribute__((interrupt)) static void pageFault(Frame *frame, Word cause) {
    Word address;
    __asm__ volatile("mov %%cr2, %0" : "=r"(address));
    Region *loaded = regionAt(header->regions, header->regionCount, address);
    Region *region = regionAt(regions, regionCount, address) ?: loaded;
    if (!region || !region->protection || cause & PRESENT)
        end(0, SIGSEGV, frame->instruction, address);
    Word *entry = pageEntry(address, true);
    if (!*entry) {
        *entry = (Word)newFrame() - RAM;
        if (loaded && (address - loaded->start) / PAGE < loaded->diskPages)
            transfer(frameOf(*entry), loaded->diskPage + (address - loaded->start) / PAGE, false);
    }
    *entry |= PRESENT | (region->protection & PROT_WRITE ? WRITABLE : 0);
}

__attribute__((interrupt)) static void divideError(Frame *frame) { end(0, SIGFPE, frame->instruction, 0); }
__attribute__((interrupt)) static void badAccess(Frame *frame, Word cause) { end(0, SIGSEGV, frame->instruction, 0); }

__attribute__((interrupt)) static void badOpcode(Frame *frame) {
    Word substitute = detour(frame->instruction);
    if (!substitute)
        end(0, SIGILL, frame->instruction, 0);
    frame->instruction = substitute;
}

__attribute__((interrupt)) static void step(Frame *frame) {
    if (frame->instruction < RAM) // not in a detour
        record(RECORD_STEP, &frame->instruction, 8);
}

static long writeFile(Word file, Word bytes, Word length) {
    if (file != 1 && file != 2)
        return -EBADF;
    record(file, (void *)bytes, length);
    return length;
}

typedef struct {
    Word number, a, b, c, d;
} Call;

long serve(const Call *call) {
    Word a = call->a, b = call->b, c = call->c;
    switch (call->number) {
    case 1: // write
        return writeFile(a, b, c);
    case 9: // mmap
        return map(a, b, c, call->d);
    case 10: // mprotect
        return protect(a, b, c, false);
    case 11: // munmap
        return protect(a, b, 0, true);
    case 12: // brk: there is none, so malloc turns to mmap
        return 0;
    case 20: { // writev
        long total = 0;
        for (Word *piece = (Word *)b; c--; piece += 2)
            total += writeFile(a, piece[0], piece[1]);
        return total;
    }
    case 60:  // exit
    case 231: // exit_group
        end(a & 255, 0, 0, 0);
    case 158: // arch_prctl, to set the thread pointer
        if (a != 0x1002)
            return -EINVAL;
        setMSR(0xc0000100, b);
        return 0;
    case 204: // sched_getaffinity: one processor
        *(Word *)c = 1;
        return 8;
    case 234: // tgkill, from abort
        end(0, c, 0, 0);
    }
    return -ENOSYS;
}

// installHandlers gives exceptions a stack of their own, which spares the program's red zone.
static void installHandlers(void) {
    static Word idt[2 * 15], stack[1024];
    static uint32_t taskState[26];
    taskState[9] = (Word)(stack + 1024);
    gdt[5] = 103 | ((Word)taskState & 0xffffff) << 16 | 0x89ul << 40 | (Word)taskState >> 24 << 56;
    __asm__ volatile("ltr %w0" ::"r"(40) : "memory");

    static void *const handlers[15] = {
        [0] = divideError, [1] = step, [6] = badOpcode, [12] = badAccess, [13] = badAccess, [14] = pageFault,
    };
    for (int i = 0; i < 15; i++)
        idt[2 * i] = ((Word)handlers[i] & 0xffff) | 24 << 16 | 0x8e01ul << 32 | (Word)handlers[i] >> 16 << 48;
    struct __attribute__((packed)) {
        uint16_t limit;
        Word *base;
    } pointer = {sizeof idt - 1, idt};
    __asm__ volatile("lidt %0" ::"m"(pointer) : "memory");

    setMSR(0xc0000081, 24ul << 32); // the code segment of a system call,
    setMSR(0xc0000082, (Word)syscallEntry);
    setMSR(0xc0000084, 0x500); // which clears the trap and direction flags
}

void boot(void) {
    regions = (Region *)bssEnd;
    nextFrame = (Word)(regions + MAX_REGIONS);
    header = (Header *)newFrame();
    transfer(header, 0, false);
    installHandlers();
    __asm__ volatile("mov %0, %%rsp; jmp *%1" ::"r"(header->stack), "r"(header->entry), "d"(0ul) : "memory");
}
