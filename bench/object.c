#include "bench/object.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <stdarg.h>
#include <stdio.h>

struct object_label {
    const char *name;
    uint64_t address;
    UT_hash_handle hh;
};

static bool starts_with(const char *name, const char *prefix) {
    return name && !strncmp(name, prefix, strlen(prefix));
}

static void read_sections(LLVMBinaryRef binary, object_layout *layout) {
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        if (starts_with(LLVMGetSectionName(section), ".text"))
            layout->text_bytes += LLVMGetSectionSize(section);
        else if (starts_with(LLVMGetSectionName(section), ".rodata.cst"))
            layout->constant_bytes += LLVMGetSectionSize(section);
    }
    LLVMDisposeSectionIterator(section);
}

static void read_labels(arena *mem, LLVMBinaryRef binary, object_layout *layout) {
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (!starts_with(LLVMGetSymbolName(symbol), ".L"))
            continue;
        object_label *label = ARENA_NEW(mem, object_label);
        label->name = arena_strdup(mem, LLVMGetSymbolName(symbol));
        label->address = LLVMGetSymbolAddress(symbol);
        HASH_ADD_STR(layout->labels, name, label);
    }
    LLVMDisposeSymbolIterator(symbol);
}

bool object_read(arena *mem, const char *path, object_layout *layout, diag *error) {
    *layout = (object_layout){0};
    LLVMMemoryBufferRef bytes = NULL;
    LLVMBinaryRef binary = NULL;
    char *message = NULL;
    if (!LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &message))
        binary = LLVMCreateBinary(bytes, NULL, &message);
    if (binary) {
        read_sections(binary, layout);
        read_labels(mem, binary, layout);
        LLVMDisposeBinary(binary);
    } else {
        diag_fail(error, "cannot read '%s': %s", path, message);
    }
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(bytes);
    return binary;
}

void object_free(object_layout *layout) {
    HASH_CLEAR(hh, layout->labels);
}

uint64_t object_address(const object_layout *layout, const char *format, ...) {
    char name[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    const object_label *label;
    HASH_FIND_STR(layout->labels, name, label);
    return label ? label->address : 0;
}
