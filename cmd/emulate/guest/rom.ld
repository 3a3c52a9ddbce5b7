/* A 64 KiB ROM, which boot.S copies to the second megabyte of RAM. */
ENTRY(reset)
SECTIONS {
    . = 0x40100000;
    .text : { rom = .; *(.text*) *(.rodata*) *(.data*) }
    .reset rom + 0xfff0 : { *(.reset) }
    .bss : { bssStart = .; *(.bss*) . = ALIGN(4096); bssEnd = .; }
    /DISCARD/ : { *(.comment) *(.note*) *(.eh_frame*) }
}
