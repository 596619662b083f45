/* Keeps a list of whole pages, for mprotect. Where that fails the rules still run, unprotected. */
#include "script/c/protection.h"

#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KEPT_FOR_OBJECT = 4 };

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *protection_allocate(protection *self, size_t bytes)
{
    size_t page = page_bytes(), whole = (bytes / page + 1) * page;
    if (self->count >= PROTECTED_MAX - KEPT_FOR_OBJECT || whole < bytes)
        return malloc(bytes);
    char *block = aligned_alloc(page, whole);
    if (block)
        self->ranges[self->count++] = (struct protected_pages){block, whole};
    return block;
}

void protection_forget(protection *self, const void *block)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->ranges[i].start == block)
            self->ranges[i] = self->ranges[--self->count];
}

typedef struct object_search {
    protection *into;
    uintptr_t function;
} object_search;

static bool has_address(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_LOAD &&
            address - object->dlpi_addr - object->dlpi_phdr[i].p_vaddr <
                object->dlpi_phdr[i].p_memsz)
            return true;
    return false;
}

static int add_segments(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const object_search *search = context;
    protection *self = search->into;
    if (!has_address(object, search->function))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum && self->count < PROTECTED_MAX; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, before = start % page_bytes();
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_W | PF_X)) == PF_W)
            self->ranges[self->count++] = (struct protected_pages){
                (char *)start - before, /* NOLINT(performance-no-int-to-ptr): as ELF gives it */
                before + segment->p_memsz};
    }
    return 1;
}

void protection_add_object(protection *self, const void *function)
{
    dl_iterate_phdr(add_segments, &(object_search){self, (uintptr_t)function});
}

void protection_set(const protection *self, bool read_only)
{
    for (size_t i = 0; i < self->count; i++)
        mprotect(self->ranges[i].start, self->ranges[i].bytes,
                 read_only ? PROT_READ : PROT_READ | PROT_WRITE);
}

bool protection_covers(const protection *self, const void *address)
{
    for (size_t i = 0; i < self->count; i++)
        if ((uintptr_t)address - (uintptr_t)self->ranges[i].start < self->ranges[i].bytes)
            return true;
    return false;
}
