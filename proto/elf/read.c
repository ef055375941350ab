#include "proto/elf/read.h"

#ifdef PL_HAS_LIBELF

#include <errno.h>
#include <gelf.h>
#include <limits.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/sha256.h"
#include "proto/elf/calls.h"

enum {
    GO_BUILD_ID_NOTE = 4,
    HASHED_END = 4096,
    HASH_SIZE = 16,
    LONGEST_SYMBOL = 4096, /* that is looked up by name */
    MOST_NOTE_LISTS = 64,
};

typedef struct reader {
    pl_binaries *set;
    pl_arena *arena;
    pl_str bytes;
    Elf *elf;
    GElf_Ehdr header;
    pl_binary file;
    Elf_Scn *symtab;
    Elf_Scn *dynsym;
    size_t note_lists;
    pl_binary *kept; /* in the set */
    const char *problem;
} reader;

static pl_str hex_of(reader *r, pl_str bytes)
{
    pl_buffer digits = {.arena = r->arena};
    for (size_t i = 0; i < bytes.size; i++)
        pl_append_format(&digits, "%02x", bytes.data[i]);
    return pl_buffer_bytes(&digits);
}

static bool is_in_file(const reader *r, uint64_t offset, uint64_t size)
{
    return size <= r->bytes.size && offset <= r->bytes.size - size;
}

/* ---- Ids ---- */

static pl_str hash_of(reader *r)
{
    uint8_t ends[(size_t)2 * HASHED_END + sizeof(uint64_t)];
    size_t size = PL_MIN(r->bytes.size, HASHED_END);
    memcpy(ends, r->bytes.data, size);
    memcpy(ends + size, r->bytes.data + r->bytes.size - size, size);
    for (size_t i = 0; i < sizeof(uint64_t); i++)
        ends[2 * size + i] = (uint8_t)((uint64_t)r->bytes.size >> (56 - 8 * i));
    uint8_t digest[PL_SHA256_SIZE];
    pl_sha256((pl_str){ends, 2 * size + sizeof(uint64_t)}, digest);
    return hex_of(r, (pl_str){digest, HASH_SIZE});
}

static void read_notes(reader *r, uint64_t offset, uint64_t size, uint64_t alignment)
{
    if (size == 0 || !is_in_file(r, offset, size) || ++r->note_lists > MOST_NOTE_LISTS)
        return;
    Elf_Data *notes = elf_getdata_rawchunk(r->elf, (int64_t)offset, (size_t)size,
                                           alignment == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
    GElf_Nhdr note;
    size_t name;
    size_t content;
    for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &content)) > 0;) {
        const uint8_t *start = notes->d_buf;
        pl_str owner = {start + name, strnlen((const char *)start + name, note.n_namesz)};
        pl_str id = pl_str_head((pl_str){start + content, note.n_descsz}, PL_LONGEST_BUILD_ID);
        if (note.n_type == NT_GNU_BUILD_ID && pl_str_is(owner, "GNU") && !r->file.gnu_id.size)
            r->file.gnu_id = hex_of(r, id);
        if (note.n_type == GO_BUILD_ID_NOTE && pl_str_is(owner, "Go") && !r->file.go_id.size)
            r->file.go_id = pl_copy_str(r->arena, id);
    }
}

/* ---- Segments and sections ---- */

static void read_segments(reader *r)
{
    pl_image *image = &r->file.image;
    size_t count = 0;
    if (elf_getphdrnum(r->elf, &count) != 0 || (count == 0 && r->header.e_phnum > 0))
        r->problem = "has damaged program headers";
    for (size_t i = 0; i < count && !r->problem; i++) {
        GElf_Phdr found;
        if (!gelf_getphdr(r->elf, (int)i, &found)) {
            r->problem = "has damaged program headers";
        } else if (found.p_type == PT_NOTE) {
            read_notes(r, found.p_offset, found.p_filesz, found.p_align);
        } else if (found.p_type == PT_INTERP) {
            image->is_program = true;
        } else if (found.p_type == PT_LOAD && image->segments.count == PL_MOST_SEGMENTS) {
            r->problem = "has more than 64 loadable segments";
        } else if (found.p_type == PT_LOAD) {
            pl_segment segment = {found.p_vaddr, found.p_memsz, found.p_offset,
                                  found.p_flags & PF_X};
            PL_PUSH(r->arena, image->segments) = segment;
            image->has_offsets |= segment.is_code && found.p_filesz > 0;
        }
    }
}

static bool is_code(const GElf_Shdr *section)
{
    return section->sh_flags & SHF_EXECINSTR;
}

static void read_soname(reader *r, Elf_Scn *section, size_t strings)
{
    Elf_Data *entries = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int i = 0; entries && i < INT_MAX && gelf_getdyn(entries, i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_SONAME ? elf_strptr(r->elf, strings, entry.d_un.d_val) : NULL;
        if (name) {
            r->file.soname = pl_copy_str(r->arena, pl_str_of(name));
            r->file.image.is_program = false;
            return;
        }
    }
}

static void survey_sections(reader *r)
{
    size_t count = 0;
    if (r->header.e_shoff != 0 && (elf_getshdrnum(r->elf, &count) != 0 || count == 0))
        r->problem = "is cut short, or has damaged section headers";
    bool has_dynamic = false;
    GElf_Shdr found;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(r->elf, at)) && gelf_getshdr(at, &found);) {
        if (found.sh_type == SHT_SYMTAB)
            r->symtab = at;
        if (found.sh_type == SHT_DYNSYM)
            r->dynsym = at;
        if (found.sh_type == SHT_NOTE)
            read_notes(r, found.sh_offset, found.sh_size, found.sh_addralign);
        if (found.sh_type == SHT_DYNAMIC && !has_dynamic)
            read_soname(r, at, found.sh_link);
        has_dynamic |= found.sh_type == SHT_DYNAMIC;
        if (found.sh_type == SHT_NOBITS && is_code(&found) && found.sh_size > 0)
            r->file.image.has_offsets = false;
    }
}

/* Sections leave out the constants that some linkers put in an executable segment. */
static void read_code(reader *r)
{
    pl_image *image = &r->file.image;
    /* Go's stacks have addresses that stand for inlined calls. */
    if (r->header.e_machine != EM_X86_64 || !image->has_offsets || r->file.go_id.size > 0)
        return;
    uint64_t room = r->bytes.size; /* against ranges that overlap */
    GElf_Shdr found;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(r->elf, at)) && gelf_getshdr(at, &found);) {
        if (!is_code(&found) || found.sh_size > room ||
            !is_in_file(r, found.sh_offset, found.sh_size) || image->code.count == PL_MOST_SEGMENTS)
            continue;
        room -= found.sh_size;
        pl_add_code(image, found.sh_addr, (pl_str){r->bytes.data + found.sh_offset, found.sh_size},
                    r->arena);
    }
    bool has_sections = image->code.count > 0;
    for (size_t i = 0; i < image->segments.count && !has_sections; i++) {
        pl_segment part = image->segments.items[i];
        if (!part.is_code || part.size > room || !is_in_file(r, part.offset, part.size))
            continue;
        room -= part.size;
        pl_add_code(image, part.address, (pl_str){r->bytes.data + part.offset, part.size},
                    r->arena);
    }
}

/* ---- Symbols ---- */

static int compare_symbols(const void *left, const void *right)
{
    const pl_elf_symbol *a = left;
    const pl_elf_symbol *b = right;
    if (a->address != b->address)
        return PL_COMPARE(a->address, b->address);
    return a->size != b->size ? PL_COMPARE(a->size, b->size) : PL_COMPARE(a->name, b->name);
}

static bool names_code(const reader *r, const GElf_Sym *symbol, const char *name)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    const pl_segment *segment = pl_segment_at(&r->file.image, symbol->st_value);
    /* ARM's and RISC-V's $a, $d, $t and $x say how to decode, and name nothing. */
    return (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
           symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS && segment &&
           segment->is_code && name[0] != '\0' && (name[0] != '$' || type != STT_NOTYPE);
}

static pl_symbol_table read_symbols(reader *r, Elf_Scn *section)
{
    pl_symbol_table table = {.is_whole = section == r->symtab};
    GElf_Shdr header;
    Elf_Data *entries = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    Elf_Data *strings = entries ? elf_getdata(elf_getscn(r->elf, header.sh_link), NULL) : NULL;
    if (!strings || !strings->d_buf || !entries->d_buf) {
        r->problem = "has a damaged symbol table";
        return table;
    }
    char *names = pl_alloc_copy(r->arena, strings->d_buf, strings->d_size, strings->d_size + 1, 1);
    names[strings->d_size] = '\0';
    size_t count = PL_MIN(entries->d_size / gelf_fsize(r->elf, ELF_T_SYM, 1, EV_CURRENT), INT_MAX);
    table.items = pl_alloc(r->arena, count, sizeof *table.items);
    /* The low bit of an ARM function says that it is Thumb code. */
    uint64_t mask = r->header.e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    GElf_Sym found;
    for (size_t i = 0; i < count && gelf_getsym(entries, (int)i, &found); i++)
        if (found.st_name < strings->d_size && names_code(r, &found, names + found.st_name))
            table.items[table.count++] =
                (pl_elf_symbol){found.st_value & mask, found.st_size, names + found.st_name};
    qsort(table.items, table.count, sizeof *table.items, compare_symbols);

    table.names = pl_map_new(r->arena, table.count);
    for (size_t i = 0; i < table.count; i++) {
        const char *name = table.items[i].name;
        pl_str text = {(const uint8_t *)name, strnlen(name, LONGEST_SYMBOL)};
        pl_map_add(&table.names, pl_hash_bytes(table.names.seed, text), 1);
    }
    return table;
}

/* ---- The whole ---- */

/* libelf's codes are private, and it gives no data alike for damage and for want of memory. */
static void check_memory(reader *r)
{
    if (elf_errno() != 0 && errno == ENOMEM)
        pl_pool_fail(r->arena->pool, PL_OUT_OF_MEMORY);
}

static void read_file(void *context)
{
    reader *r = context;
    pl_binary *file = &r->file;
    bool is_x86 = r->header.e_machine == EM_X86_64 || r->header.e_machine == EM_386;
    file->image.largest_page = is_x86 ? 4 << 10 : 64 << 10;
    file->image.is_program = file->image.is_fixed = r->header.e_type == ET_EXEC;
    read_segments(r);
    survey_sections(r);
    check_memory(r);
    if (r->problem)
        return;
    file->hash = hash_of(r);
    file->path = pl_format(r->arena, "%s", file->path);

    pl_binary *twin = pl_binary_with_id(r->set, file->gnu_id.size > 0 ? file->gnu_id : file->go_id);
    if (twin &&
        !(pl_str_equal(twin->gnu_id, file->gnu_id) && pl_str_equal(twin->go_id, file->go_id)))
        twin = NULL;
    Elf_Scn *symbols = r->symtab ? r->symtab : r->dynsym;
    bool adds_symbols =
        symbols && (!twin || (!twin->symbols.is_whole && (r->symtab || twin->symbols.count == 0)));
    bool adds_image = !twin || (!twin->image.has_offsets && file->image.has_offsets);
    if (adds_symbols)
        file->symbols = read_symbols(r, symbols);
    if (adds_image && !r->problem)
        read_code(r);
    check_memory(r);
    if (r->problem)
        return;

    r->kept = twin ? twin : pl_alloc_copy(r->arena, file, 1, 1, sizeof *file);
    if (!twin) {
        pl_add_binary(r->set, r->kept);
        return;
    }
    if (adds_symbols)
        twin->symbols = file->symbols;
    if (adds_image)
        twin->image = file->image;
    pl_index_binary(r->set, twin, file);
}

pl_outcome pl_read_elf(pl_binaries *set, const char *path, uint32_t group, pl_str bytes,
                       pl_binary **binary, const char **problem)
{
    *binary = NULL;
    reader r = {
        .set = set, .arena = &set->arena, .bytes = bytes, .file = {.path = path, .group = group}};
    if (!pl_str_starts_with(bytes, ELFMAG)) {
        *problem = "is no ELF file";
        return PL_COMPLETED;
    }
    /* libelf writes only to an image that it is asked to change. */
    union {
        const uint8_t *given;
        char *taken;
    } image = {bytes.data};
    elf_version(EV_CURRENT);
    errno = 0;
    r.elf = elf_memory(image.taken, bytes.size);
    pl_outcome outcome = PL_COMPLETED;
    if (!r.elf && errno == ENOMEM)
        outcome = PL_OUT_OF_MEMORY;
    else if (!r.elf || !gelf_getehdr(r.elf, &r.header))
        r.problem = "is cut short, or has a damaged ELF header";
    else if (r.header.e_type == ET_CORE)
        r.problem = "is a core dump, not a program or a library";
    else
        outcome = pl_pool_try(set->arena.pool, read_file, &r);
    elf_end(r.elf);
    *binary = r.kept;
    *problem = r.problem;
    return outcome;
}

#else

pl_outcome pl_read_elf(pl_binaries *set, const char *path, uint32_t group, pl_str bytes,
                       pl_binary **binary, const char **problem)
{
    *binary = NULL;
    (void)set, (void)path, (void)group, (void)bytes;
    *problem = "cannot be read, since this proflint was built without libelf";
    return PL_COMPLETED;
}

#endif
