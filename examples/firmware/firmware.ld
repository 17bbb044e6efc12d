/* Flash at 0 and 16 KiB of RAM at 0x20000000, which suits QEMU's microbit and mps2 boards. */
ENTRY(reset)
stack_top = 0x20004000;
SECTIONS {
    .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
    /DISCARD/ : { *(.ARM.exidx*) }
}
