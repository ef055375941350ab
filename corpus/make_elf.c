/* Usage: make_elf FILE 32|64 little|big
 *
 * Writes the binary of the examples in binary/, which is the same on every machine. It is
 * position-independent, and as lld would have it, its code's address is not its offset:
 *
 *   offset   address  size
 *   0        0        0x1000  headers
 *   0x1000   0x2000   0x2000  code, with a call at 0x10 in each function
 *   0x3000   0x5000   0x100   data */
#include <elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    NOTE = 0x200,
    NOTE_SIZE = 36,
    CODE = 0x1000,
    GAP = 0x1000,
    SYMBOLS = 0x3100,
    NAMES = 0x3400,
    SECTIONS = 0x3600,
    FUNCTION_SIZE = 0xf4,
};

static const struct {
    const char *name;
    uint64_t address;
} functions[] = {
    {"main", 0x2000}, {"parse", 0x2100},  {"scan.part.0", 0x2200}, {"work", 0x3000},
    {"hash", 0x3100}, {"digest", 0x3100}, {"work.cold", 0x3200},   {"_ZN4tree4walkEi", 0x3300},
};

typedef struct image {
    uint8_t bytes[0x3800];
    size_t at;
    size_t word; /* 4 or 8 */
    bool is_big;
} image;

static void put(image *out, size_t size, uint64_t number)
{
    for (size_t i = 0; i < size; i++)
        out->bytes[out->at + (out->is_big ? size - 1 - i : i)] = (uint8_t)(number >> 8 * i);
    out->at += size;
}

static void put_text(image *out, const char *text)
{
    memcpy(out->bytes + out->at, text, strlen(text) + 1);
    out->at += strlen(text) + 1;
}

static void put_header(image *out)
{
    bool is_wide = out->word == 8;
    put_text(out, ELFMAG);
    out->bytes[EI_CLASS] = is_wide ? ELFCLASS64 : ELFCLASS32;
    out->bytes[EI_DATA] = out->is_big ? ELFDATA2MSB : ELFDATA2LSB;
    out->bytes[EI_VERSION] = EV_CURRENT;
    out->at = EI_NIDENT;
    size_t size = is_wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    put(out, 2, ET_DYN);
    put(out, 2, out->is_big ? EM_S390 : is_wide ? EM_X86_64 : EM_386);
    put(out, 4, EV_CURRENT);
    put(out, out->word, functions[0].address);
    put(out, out->word, size);
    put(out, out->word, SECTIONS);
    put(out, 4, 0);
    put(out, 2, size);
    put(out, 2, is_wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr));
    put(out, 2, 4);
    put(out, 2, is_wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
    put(out, 2, 4);
    put(out, 2, SHN_UNDEF);
}

static void put_segment(image *out, unsigned type, unsigned flags, uint64_t offset,
                        uint64_t address, uint64_t size)
{
    put(out, 4, type);
    put(out, out->word == 8 ? 4 : 0, flags);
    const uint64_t words[] = {offset, address, address, size, size};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        put(out, out->word, words[i]);
    put(out, out->word == 4 ? 4 : 0, flags);
    put(out, out->word, type == PT_LOAD ? 0x1000 : 4);
}

static void put_symbol(image *out, size_t name, uint64_t address, uint64_t extent)
{
    size_t early = out->word == 4 ? 4 : 0;
    put(out, 4, name);
    put(out, early, address);
    put(out, early, extent);
    put(out, 1, name ? ELF32_ST_INFO(STB_GLOBAL, STT_FUNC) : 0);
    put(out, 1, 0);
    put(out, 2, name ? 1 : 0);
    put(out, early ? 0 : 8, address);
    put(out, early ? 0 : 8, extent);
}

static void put_section(image *out, unsigned type, uint64_t offset, uint64_t size)
{
    size_t symbol_size = out->word == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    put(out, 4, 0);
    put(out, 4, type);
    put(out, out->word, type == SHT_PROGBITS ? SHF_ALLOC | SHF_EXECINSTR : 0);
    put(out, out->word, type == SHT_PROGBITS ? offset + GAP : 0);
    put(out, out->word, offset);
    put(out, out->word, size);
    put(out, 4, type == SHT_SYMTAB ? 3 : 0);
    put(out, 4, type == SHT_SYMTAB);
    put(out, out->word, type ? out->word : 0);
    put(out, out->word, type == SHT_SYMTAB ? symbol_size : 0);
}

static void put_file(image *out)
{
    put_header(out);
    put_segment(out, PT_LOAD, PF_R, 0, 0, 0x1000);
    put_segment(out, PT_LOAD, PF_R | PF_X, CODE, CODE + GAP, 0x2000);
    put_segment(out, PT_LOAD, PF_R | PF_W, 0x3000, 0x5000, 0x100);
    put_segment(out, PT_NOTE, PF_R, NOTE, NOTE, NOTE_SIZE);

    out->at = NOTE;
    put(out, 4, sizeof "GNU");
    put(out, 4, 20);
    put(out, 4, NT_GNU_BUILD_ID);
    put_text(out, "GNU");
    for (unsigned i = 0; i < 20; i++)
        put(out, 1, 0xa0 + i);

    size_t name = 1;
    out->at = SYMBOLS;
    put_symbol(out, 0, 0, 0);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        put_symbol(out, name, functions[i].address, FUNCTION_SIZE);
        memcpy(out->bytes + NAMES + name, functions[i].name, strlen(functions[i].name) + 1);
        name += strlen(functions[i].name) + 1;
        out->bytes[functions[i].address - GAP + 0x10] = 0xe8;
    }
    size_t symbols_size = out->at - SYMBOLS;

    out->at = SECTIONS;
    put_section(out, SHT_NULL, 0, 0);
    put_section(out, SHT_PROGBITS, CODE, 0x2000);
    put_section(out, SHT_SYMTAB, SYMBOLS, symbols_size);
    put_section(out, SHT_STRTAB, NAMES, name);
}

int main(int count, char **words)
{
    if (count != 4)
        return 2;
    image out = {.word = strcmp(words[2], "32") == 0 ? 4 : 8,
                 .is_big = strcmp(words[3], "big") == 0};
    put_file(&out);
    FILE *file = fopen(words[1], "wb");
    if (!file)
        return 1;
    bool is_written = fwrite(out.bytes, sizeof out.bytes, 1, file) == 1;
    return fclose(file) == 0 && is_written ? 0 : 1;
}
