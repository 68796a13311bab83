/* Reorders the constructors of an ELF object that clang has just written. */
#include "cc/object.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>

static bool is_registration(const char *bytes, const Elf64_Shdr *sections, const Elf64_Shdr *table,
                            const Elf64_Rela *entry)
{
    const Elf64_Sym *symbols = (const Elf64_Sym *)(bytes + table->sh_offset);
    const char *names = bytes + sections[table->sh_link].sh_offset;
    /* A local function is referred to as its section plus an offset. */
    const Elf64_Sym *base = &symbols[ELF64_R_SYM(entry->r_info)];
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (symbols[i].st_shndx == base->st_shndx &&
            symbols[i].st_value == base->st_value + (Elf64_Addr)entry->r_addend &&
            strcmp(names + symbols[i].st_name, "__cuda_module_ctor") == 0)
            return true;
    return false;
}

void object_register_first(char *bytes, size_t size)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)bytes;
    if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64)
        return;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(bytes + header->e_shoff);
    size_t count = header->e_shnum ? header->e_shnum : sections[0].sh_size;
    for (const Elf64_Shdr *section = sections; section < sections + count; section++) {
        if (section->sh_type != SHT_RELA || sections[section->sh_info].sh_type != SHT_INIT_ARRAY)
            continue;
        Elf64_Rela *entries = (Elf64_Rela *)(bytes + section->sh_offset);
        for (size_t i = 1; i < section->sh_size / sizeof *entries; i++) {
            if (!is_registration(bytes, sections, &sections[section->sh_link], &entries[i]))
                continue;
            for (size_t k = i; k > 0; k--) {
                Elf64_Rela later = entries[k];
                entries[k] =
                    (Elf64_Rela){later.r_offset, entries[k - 1].r_info, entries[k - 1].r_addend};
                entries[k - 1].r_info = later.r_info;
                entries[k - 1].r_addend = later.r_addend;
            }
        }
    }
}
