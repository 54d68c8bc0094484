#include "machine_code.h"

#if defined(HAVE_ZYDIS) && defined(__x86_64__)

#include <Zydis/Zydis.h>
#include <ctype.h>

#include "shape.h"

const bool can_read_machine_code = true;

/* Goes through the instructions of some code. */
struct decoding {
    const struct memory *memory;
    uint64_t start, address, end;
    const uint8_t *bytes;
    ZydisDecoder decoder;
    ZydisDecoderContext context;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT_VISIBLE];
};

static void decoding_start(struct decoding *code, const struct memory *memory, uint64_t start,
                           uint64_t size)
{
    *code = (struct decoding){memory, start, start, start + size,
                              .bytes = memory_at(memory, start, size)};
    ZydisDecoderInit(&code->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
}

static bool decode_next(struct decoding *code)
{
    if (!code->bytes)
        return false;
    code->address += code->instruction.length;
    code->bytes += code->instruction.length;
    return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&code->decoder, &code->context, code->bytes,
                                                      code->end - code->address,
                                                      &code->instruction));
}

static void read_operands(struct decoding *code)
{
    ZydisDecoderDecodeOperands(&code->decoder, &code->context, &code->instruction, code->operands,
                               code->instruction.operand_count_visible);
}

static uint64_t hash_bytes(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t i = 0; bytes && i < size; i++)
        digest = hash_number(digest, ((const uint8_t *)bytes)[i]);
    return digest;
}

/* The compiler numbers the symbols of statics, and of the copies that it makes of functions. */
static uint64_t digest_symbol(const struct area *area, uint64_t address)
{
    const char *name = area->symbol->name;
    return hash_bytes(area->symbol->is_code ? 0 : address - area->start, name, strcspn(name, "."));
}

static const struct area *symbol_at(const struct memory *memory, uint64_t address)
{
    const struct area *area = memory_area_at(memory, address);
    return area && area->symbol && address < area->start + area->size ? area : NULL;
}

/* What is no text may be a table of jumps, whose numbers depend on where things lie. */
static uint64_t digest_text(const struct memory *memory, uint64_t address)
{
    char *text = memory_text(memory, address);
    size_t length = 0;
    while (text && (isprint((unsigned char)text[length]) || isspace((unsigned char)text[length])))
        length++;
    uint64_t digest = text && !text[length] ? hash_bytes(0, text, length) : 0;
    free(text);
    return digest;
}

/* A constant by its bytes, unless it is the address of something. */
static uint64_t digest_constant(const struct memory *memory, uint64_t address, uint64_t size)
{
    uint64_t word = size == sizeof word ? memory_word(memory, address) : 0;
    const struct mapping *mapping = memory_mapping_at(memory, word);
    if (symbol_at(memory, word))
        return digest_symbol(symbol_at(memory, word), word);
    if (mapping)
        return placement_find(&memory->placement, word) < 0 ? word - mapping->start : 0;
    return hash_bytes(0, memory_at(memory, address, size), size);
}

/* A call of a library's function goes to a stub, which jumps by a table that the loader fills. */
static uint64_t digest_stub(const struct memory *memory, uint64_t address)
{
    struct decoding stub;
    decoding_start(&stub, memory, address, 2 * sizeof address);
    while (decode_next(&stub) && stub.instruction.mnemonic != ZYDIS_MNEMONIC_JMP)
        continue;
    uint64_t entry =
        stub.address + stub.instruction.length + (uint64_t)stub.instruction.raw.disp.value;
    return stub.instruction.raw.disp.size ? digest_constant(memory, entry, sizeof entry) : 0;
}

/* What an operand that counts from the instruction leads to. */
static uint64_t digest_referent(const struct decoding *code, const ZydisDecodedOperand *operand)
{
    const struct memory *memory = code->memory;
    uint64_t address = 0;
    ZydisCalcAbsoluteAddress(&code->instruction, operand, code->address, &address);
    const struct mapping *mapping = memory_mapping_at(memory, address);
    if (symbol_at(memory, address))
        return digest_symbol(symbol_at(memory, address), address);
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return digest_stub(memory, address);
    if (!mapping || mapping->is_writable)
        return 0;
    return operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN
               ? digest_text(memory, address)
               : digest_constant(memory, address, operand->size / 8);
}

static bool is_relative(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY
               ? operand->mem.base == ZYDIS_REGISTER_RIP
               : operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative;
}

static uint64_t digest_referents(struct decoding *code)
{
    uint64_t digest = 0;
    read_operands(code);
    for (int i = 0; i < code->instruction.operand_count_visible; i++)
        digest += is_relative(&code->operands[i]) ? digest_referent(code, &code->operands[i]) : 0;
    return digest;
}

static uint64_t target_of(const struct decoding *code)
{
    const ZydisDecodedInstruction *instruction = &code->instruction;
    return instruction->raw.imm[0].is_relative
               ? code->address + instruction->length + instruction->raw.imm[0].value.u
               : 0;
}

static bool jumps_within(const struct decoding *code)
{
    return target_of(code) >= code->start && target_of(code) < code->end;
}

/* It decodes the earlier build's instruction only if the later one's refers to something. In a
 * function that has another size, jumps go other distances even where nothing has changed. */
static bool instruction_differs(struct decoding *after, const struct memory *memory,
                                uint64_t address, const uint8_t *bytes, bool is_resized)
{
    const ZydisDecodedInstruction *instruction = &after->instruction;
    size_t length = instruction->length, at = instruction->raw.disp.offset;
    if (instruction->raw.imm[0].is_relative)
        at = instruction->raw.imm[0].offset;
    size_t end = at + sizeof(int32_t);
    if (!(instruction->attributes & ZYDIS_ATTRIB_IS_RELATIVE))
        return memcmp(bytes, after->bytes, length) != 0;
    if (end > length)
        return memcmp(bytes, after->bytes, is_resized ? at : length) != 0;

    struct decoding before;
    decoding_start(&before, memory, address, length);
    return memcmp(bytes, after->bytes, at) != 0 ||
           memcmp(bytes + end, after->bytes + end, length - end) != 0 || !decode_next(&before) ||
           digest_referents(&before) != digest_referents(after) ||
           (!is_resized && jumps_within(after) && memcmp(bytes, after->bytes, length) != 0);
}

uint64_t code_first_difference(const struct memory memories[SIDES], const struct area *function)
{
    const struct area *before = function->partner;
    uint64_t size = before->size < function->size ? before->size : function->size;
    const uint8_t *bytes = memory_at(&memories[BEFORE], before->start, size);
    bool is_resized = before->size != function->size;

    struct decoding code;
    decoding_start(&code, &memories[AFTER], function->start, size);
    while (bytes && decode_next(&code)) {
        uint64_t at = code.address - function->start;
        if (instruction_differs(&code, &memories[BEFORE], before->start + at, bytes + at,
                                is_resized))
            return code.address;
    }
    return is_resized ? function->start : 0;
}

static bool is_on_stack(const ZydisDecodedOperand *operand)
{
    return operand->mem.base == ZYDIS_REGISTER_RSP ||
           (operand->mem.base == ZYDIS_REGISTER_RBP && operand->mem.disp.value < 0);
}

/* The last call of a function may be made with a jump. A function's rare paths lie apart, under its
 * own name. */
static bool is_call(const struct decoding *code, const struct area *function)
{
    if (code->instruction.mnemonic != ZYDIS_MNEMONIC_JMP || !target_of(code))
        return code->instruction.mnemonic == ZYDIS_MNEMONIC_CALL;
    const struct area *target = symbol_at(code->memory, target_of(code));
    return !target || digest_symbol(target, 0) != digest_symbol(function, 0);
}

/* 0 if they are all in registers or on the stack. */
static uint64_t digest_operands(struct decoding *code)
{
    uint64_t digest = 0;
    for (int i = 0; i < code->instruction.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &code->operands[i];
        if (is_relative(operand))
            digest = hash_number(digest + 1, digest_referent(code, operand));
        else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
            digest = hash_number(digest + 2, operand->imm.value.u);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && !is_on_stack(operand))
            digest = hash_number(digest + 3 + (i == 0), (uint64_t)operand->mem.disp.value);
    }
    return digest;
}

static uint64_t meaning_of(struct decoding *code, bool is_call)
{
    ZydisInstructionCategory category = code->instruction.meta.category;
    ZydisMnemonic operation = code->instruction.mnemonic;
    read_operands(code);
    if (is_call)
        return hash_number(ZYDIS_MNEMONIC_CALL, digest_operands(code));
    if (category == ZYDIS_CATEGORY_COND_BR)
        return hash_number(operation, 0);

    const ZydisDecodedOperand *first = code->operands;
    if (code->instruction.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE ||
        category == ZYDIS_CATEGORY_PUSH || category == ZYDIS_CATEGORY_POP ||
        operation == ZYDIS_MNEMONIC_NOP || !code->instruction.operand_count_visible ||
        (first->type == ZYDIS_OPERAND_TYPE_REGISTER && first->reg.value == ZYDIS_REGISTER_RSP))
        return 0;

    uint64_t operands = digest_operands(code);
    if (category == ZYDIS_CATEGORY_DATAXFER || operation == ZYDIS_MNEMONIC_LEA)
        return operands;
    return hash_number(operation, operands);
}

/* A call may not return, and a table of jumps may lead to what follows a jump or its padding. */
static bool ends_block(const ZydisDecodedInstruction *instruction)
{
    return instruction->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE ||
           instruction->mnemonic == ZYDIS_MNEMONIC_NOP;
}

struct instruction *code_instructions(const struct memory *memory, const struct area *function,
                                      size_t *count)
{
    struct instruction *instructions = NULL;
    uint64_t *targets = NULL;
    size_t target_count = 0;
    struct decoding code;
    *count = 0;
    decoding_start(&code, memory, function->start, function->size);
    for (bool starts = true; decode_next(&code); starts = ends_block(&code.instruction)) {
        bool calls = is_call(&code, function);
        *APPEND(instructions, *count) =
            (struct instruction){code.address, meaning_of(&code, calls), starts, calls};
        if (target_of(&code))
            *APPEND(targets, target_count) = target_of(&code);
    }

    for (size_t i = 0; i < target_count; i++) {
        struct instruction *target =
            bsearch(&targets[i], instructions, *count, sizeof *target, compare_starts);
        if (target)
            target->starts_block = true;
    }
    free(targets);
    return instructions;
}

#else

const bool can_read_machine_code = false;

uint64_t code_first_difference(const struct memory memories[SIDES], const struct area *function)
{
    (void)memories, (void)function;
    return 0;
}

struct instruction *code_instructions(const struct memory *memory, const struct area *function,
                                      size_t *count)
{
    (void)memory, (void)function;
    *count = 0;
    return NULL;
}

#endif
