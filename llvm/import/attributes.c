/* The attributes of functions, calls, arguments and results, and the promises that they make. */
#include "llvm/import/importer.h"

#include <inttypes.h>

static const unsigned function_index = (unsigned)LLVMAttributeFunctionIndex;

static known_attribute identify(const importer *im, LLVMAttributeRef attribute) {
    return LLVMIsStringAttribute(attribute) ? ATTRIBUTE_UNKNOWN
                                            : im->module->known_attributes[LLVMGetEnumAttributeKind(attribute)];
}

static void add_attribute(importer *im, LLVMAttributeRef attribute, value_attributes *found) {
    known_attribute kind = identify(im, attribute);
    switch (kind) {
    case ATTRIBUTE_signext: found->passing |= IR_SIGNEXT; break;
    case ATTRIBUTE_zeroext: found->passing |= IR_ZEROEXT; break;
    case ATTRIBUTE_inreg: found->passing |= IR_INREG; break;
    case ATTRIBUTE_sret: found->passing |= IR_SRET; break;
    case ATTRIBUTE_noalias: found->passing |= IR_NOALIAS; break;
    case ATTRIBUTE_returned: found->passing |= IR_RETURNED_ARGUMENT; break;
    case ATTRIBUTE_byval:
    case ATTRIBUTE_byref:
        found->passing |= kind == ATTRIBUTE_byval ? IR_BYVAL : IR_BYREF;
        found->pointee = LLVMGetTypeAttributeValue(attribute);
        break;
    case ATTRIBUTE_elementtype: found->pointee = LLVMGetTypeAttributeValue(attribute); break;
    case ATTRIBUTE_noundef: found->noundef = true; break;
    case ATTRIBUTE_align: found->alignment = (uint32_t)LLVMGetEnumAttributeValue(attribute); break;
    case ATTRIBUTE_alignstack: found->stack_alignment = (uint32_t)LLVMGetEnumAttributeValue(attribute); break;
    case ATTRIBUTE_dereferenceable: found->dereferenceable = LLVMGetEnumAttributeValue(attribute); break;
    case ATTRIBUTE_range: found->range = pointer_map_get(&im->module->ranges, attribute); break;
    case ATTRIBUTE_inalloca:
    case ATTRIBUTE_nest:
    case ATTRIBUTE_preallocated:
    case ATTRIBUTE_swiftasync:
    case ATTRIBUTE_swifterror:
    case ATTRIBUTE_swiftself: import_refuse(im, "the %s attribute", import_attribute_names[kind]);
    default: break;
    }
}

static LLVMAttributeRef *list_attributes(importer *im, LLVMValueRef owner, unsigned index, unsigned *count) {
    bool is_function = LLVMIsAFunction(owner) != NULL;
    *count = is_function ? LLVMGetAttributeCountAtIndex(owner, index) : LLVMGetCallSiteAttributeCount(owner, index);
    if (*count == 0)
        return NULL;
    LLVMAttributeRef *attributes = ARENA_ARRAY(im->scratch, LLVMAttributeRef, *count);
    if (is_function)
        LLVMGetAttributesAtIndex(owner, index, attributes);
    else
        LLVMGetCallSiteAttributes(owner, index, attributes);
    return attributes;
}

static void add_attributes(importer *im, LLVMValueRef owner, unsigned index, value_attributes *found) {
    unsigned count = 0;
    LLVMAttributeRef *attributes = list_attributes(im, owner, index, &count);
    for (unsigned i = 0; i < count; i++)
        add_attribute(im, attributes[i], found);
}

LLVMValueRef import_direct_callee(LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(call) ? callee : NULL;
}

value_attributes import_value_attributes(importer *im, LLVMValueRef owner, unsigned index) {
    value_attributes found = {0};
    LLVMValueRef callee = LLVMIsAFunction(owner) ? NULL : import_direct_callee(owner);
    if (callee)
        add_attributes(im, callee, index, &found);
    add_attributes(im, owner, index, &found);
    return found;
}

LLVMAttributeRef import_call_attribute(const importer *im, LLVMValueRef call, known_attribute attribute) {
    unsigned kind = im->module->attribute_kinds[attribute];
    LLVMAttributeRef found = LLVMGetCallSiteEnumAttribute(call, function_index, kind);
    LLVMValueRef callee = found ? NULL : LLVMIsAFunction(LLVMGetCalledValue(call));
    return callee ? LLVMGetEnumAttributeAtIndex(callee, function_index, kind) : found;
}

static ir_attribute string_attribute(importer *im, LLVMAttributeRef attribute) {
    unsigned key_length = 0;
    unsigned value_length = 0;
    const char *key = LLVMGetStringAttributeKind(attribute, &key_length);
    const char *value = LLVMGetStringAttributeValue(attribute, &value_length);
    return (ir_attribute){key_length ? arena_strndup(im->mem, key, key_length) : "",
                          value_length ? arena_strndup(im->mem, value, value_length) : ""};
}

static ir_attribute numeric_attribute(importer *im, known_attribute kind, uint64_t value) {
    return (ir_attribute){import_attribute_names[kind], value ? arena_printf(im->mem, "%" PRIu64, value) : ""};
}

void import_function_attributes(importer *im) {
    ir_function *function = im->function;
    unsigned count = 0;
    LLVMAttributeRef *attributes = list_attributes(im, im->source->ref, function_index, &count);
    for (unsigned i = 0; i < count; i++) {
        known_attribute kind = identify(im, attributes[i]);
        if (LLVMIsStringAttribute(attributes[i]))
            vec_push(im->mem, &function->attributes, string_attribute(im, attributes[i]));
        else if (kind != ATTRIBUTE_UNKNOWN && kind != ATTRIBUTE_memory)
            vec_push(im->mem, &function->attributes,
                     numeric_attribute(im, kind, LLVMGetEnumAttributeValue(attributes[i])));
    }
    vec_each (list, &im->source->metadata)
        vec_push(im->mem, &function->attributes, (ir_attribute){list->key, arena_strdup(im->mem, list->value)});
    uint32_t alignment = LLVMGetAlignment(im->source->ref);
    if (alignment)
        vec_push(im->mem, &function->attributes, numeric_attribute(im, ATTRIBUTE_align, alignment));
}

void import_call_attributes(importer *im, LLVMValueRef instruction, ir_call *call) {
    const LLVMValueRef owners[] = {instruction, import_direct_callee(instruction)};
    for (size_t owner = 0; owner < COUNT_OF(owners) && owners[owner]; owner++) {
        unsigned count = 0;
        LLVMAttributeRef *attributes = list_attributes(im, owners[owner], function_index, &count);
        for (unsigned i = 0; i < count; i++)
            if (LLVMIsStringAttribute(attributes[i]))
                vec_push(im->mem, &call->attributes, string_attribute(im, attributes[i]));
    }
}

static uint16_t sign_bits_of(int128 value, uint32_t width) {
    uint64_t magnitude = (uint64_t)(value < 0 ? ~value : value);
    return (uint16_t)(magnitude ? width - 64 + (uint32_t)__builtin_clzll(magnitude) : width);
}

static void add_range(ir_facts *facts, const value_range *range, uint32_t width) {
    uint64_t last = (range->high - 1) & (uint64_t)ir_low_bits(width);
    if (range->low <= last) {
        facts->umin = range->low;
        facts->umax = last;
    }
    int128 smin = ir_sign_extend(range->low, width);
    int128 smax = ir_sign_extend(last, width);
    if (smin <= smax)
        facts->sign_bits = sign_bits_of(~smin > smax ? smin : smax, width);
}

void import_promise(importer *im, ir_value value, const value_range *range, uint64_t alignment) {
    ir_type type = type_of(im, value);
    if ((!range && alignment <= 1) || !ir_is_int(type) || ir_bits(type) > 64)
        return;
    ir_facts promised = ir_facts_unknown(type);
    if (range)
        add_range(&promised, range, ir_bits(type));
    if (alignment > 1)
        promised.zeros |= (alignment - 1) & (uint64_t)ir_low_bits(ir_bits(type));
    ir_promise promise = {value, ir_facts_unknown(type)};
    ir_facts_strengthen(&promise.facts, &promised, type);
    vec_push(im->mem, &im->function->promises, promise);
}
