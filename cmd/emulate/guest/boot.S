// From the reset vector to 64-bit C, and the way into and out of a system call.
// Everything runs in ring 0. All of RAM, with this code, appears in the second gigabyte.

#define ROM 0xffff0000
#define RAM 0x40000000

    .section .reset, "ax"
    .code16
    .globl reset
reset:
    .byte 0xe9, 0x0d, 0x00          // jmp start, wrapping to offset 0 of the segment
    .fill 13

    .text                           // first in the ROM
start:
    cli
    lgdtl %cs:gdtInROM - start
    mov $0x33, %eax                 // protection on, caches on, a real FPU
    mov %eax, %cr0
    ljmpl $8, $ROM + protectedMode - start

    .code32
protectedMode:
    mov $16, %ax
    mov %ax, %ds
    mov %ax, %es
    mov %ax, %ss
    mov $ROM, %esi
    mov $rom - RAM, %edi
    mov $0x10000 / 4, %ecx
    rep movsl
    mov $bssEnd - RAM, %ecx
    sub %edi, %ecx
    xor %eax, %eax
    rep stosb

    movl $gigabytes - RAM + 3, pageTable - RAM
    movl $0x83, gigabytes - RAM + 8 // huge pages, for RAM and for the ROM
    movl $0xc0000083, gigabytes - RAM + 24
    mov $pageTable - RAM, %eax
    mov %eax, %cr3
    mov $0x50620, %eax              // PAE, SSE, FS base instructions, XSAVE
    mov %eax, %cr4
    mov $0xc0000080, %ecx           // EFER
    mov $0x101, %eax                // syscall, long mode
    xor %edx, %edx
    wrmsr
    mov $0x80010033, %eax           // paging, with read-only pages enforced
    mov %eax, %cr0
    lgdt gdtInRAM
    ljmp $24, $longMode

    .code64
longMode:
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xe7, %eax                 // x87, SSE, AVX and the three parts of AVX-512
    xsetbv
    fninit
    mov $stackTop, %esp
    call boot

// The registers that carry a system call become a struct Call. All but rax, rcx and r11 survive.
    .globl syscallEntry
syscallEntry:
    mov %rsp, programStack(%rip)
    mov $stackTop, %esp
    .irp register, r11, rcx, r9, r8, r10, rdx, rsi, rdi, rax, rax
    push %\register
    .endr
    lea 8(%rsp), %rdi
    call serve
    add $16, %rsp
    .irp register, rdi, rsi, rdx, r10, r8, r9, rcx
    pop %\register
    .endr
    popf
    mov programStack(%rip), %rsp
    jmp *%rcx

    .balign 8
    .globl gdt
gdt:
    .quad 0
    .quad 0x00cf9b000000ffff        //  8: 32-bit code
    .quad 0x00cf93000000ffff        // 16: data
    .quad 0x00af9b000000ffff        // 24: 64-bit code
    .quad 0x00cf93000000ffff        // 32: data, where syscall expects it
    .quad 0, 0                      // 40: the task state, filled in by boot
gdtInROM:
    .word 55
    .long ROM + gdt - start
gdtInRAM:
    .word 55
    .long gdt

    .bss
    .balign 4096
    .globl pageTable
pageTable:
    .space 4096
gigabytes:
    .space 4096
    .space 16384
stackTop:
programStack:
    .space 8
