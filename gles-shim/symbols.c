#include "gles-shim/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct tables {
    bool is_ours;
    const ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *gnu_hash, *hash; /* either may be NULL */
};

/* glibc relocates the addresses in a dynamic section, unless that is read-only. */
static const void *address_in(const struct dl_phdr_info *object, ElfW(Addr) address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (const void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

static struct tables tables_of(const struct dl_phdr_info *object)
{
    const ElfW(Dyn) *entry = NULL;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = address_in(object, object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    struct tables tables = {.is_ours = entry == _DYNAMIC};
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        const void *table = address_in(object, entry->d_un.d_ptr);
        if (entry->d_tag == DT_SYMTAB)
            tables.symbols = table;
        else if (entry->d_tag == DT_STRTAB)
            tables.names = table;
        else if (entry->d_tag == DT_GNU_HASH)
            tables.gnu_hash = table;
        else if (entry->d_tag == DT_HASH)
            tables.hash = table;
    }
    return tables;
}

/* What follows the prefix, or NULL. Sanitizers intercept strncmp. */
static const char *after(const char *prefix, const char *text)
{
    while (*prefix && *prefix == *text)
        prefix++, text++;
    return *prefix ? NULL : text;
}

/* The table has four words, a filter, the buckets, and a hash for each symbol that it lists. */
static const ElfW(Sym) * definition_in(const struct tables *tables, const char *name)
{
    const uint32_t *header = tables->gnu_hash;
    if (!header || !header[0] || !tables->symbols || !tables->names)
        return NULL;
    const uint32_t *buckets = header + 4 + header[2] * (sizeof(ElfW(Addr)) / 4);
    const uint32_t *hashes = buckets + header[0];
    uint32_t hash = 5381;
    for (const char *each = name; *each; each++)
        hash = hash * 33 + (uint8_t)*each;
    for (uint32_t i = buckets[hash % header[0]]; i; i = hashes[i - header[1]] & 1 ? 0 : i + 1) {
        const char *rest = after(name, tables->names + tables->symbols[i].st_name);
        if (rest && !*rest && tables->symbols[i].st_shndx != SHN_UNDEF)
            return &tables->symbols[i];
    }
    return NULL;
}

struct search {
    const char *name;
    bool is_past_us;
    const void *found;
};

static int find_definition(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    struct tables tables = tables_of(object);
    const ElfW(Sym) *symbol = search->is_past_us ? definition_in(&tables, search->name) : NULL;
    search->is_past_us |= tables.is_ours;
    if (symbol)
        search->found = address_in(object, object->dlpi_addr + symbol->st_value);
    return symbol != NULL;
}

shim_function shim_next_definition(const char *name)
{
    struct search search = {.name = name};
    dl_iterate_phdr(find_definition, &search);
    return __extension__(shim_function) search.found;
}

/* OpenCL's calls for sharing can be found through this, unseen. */
static const char opencl_getter[] = "clGetExtensionFunctionAddress";

static _Atomic bool has_interop, imports_opencl_getter, has_started_opencl;

/* That a library is loaded proves little: FFmpeg links OpenCL, and Mali's GL driver exports it. */
static void note_wanted(const char *name)
{
    static const char *const prefixes[] = {
        "clCreateFromGLTexture", "clCreateFromGLRenderbuffer", "cuGraphicsGLRegisterImage",
        "cudaGraphicsGLRegisterImage", "hipGraphicsGLRegisterImage",
        /* CUDA's runtime finds the rest through this, unseen. */
        "cuGetProcAddress"};
    for (size_t i = 0; i < sizeof(prefixes) / sizeof(prefixes[0]); i++)
        if (after(prefixes[i], name))
            has_interop = true;
}

static bool is_in_opencl_loader(const void *address)
{
    Dl_info object;
    return dladdr(address, &object) && object.dli_fname &&
           strstr(object.dli_fname, "/libOpenCL.so");
}

/* The loader looks the getter up in each driver, for itself, when the app first uses OpenCL. */
void shim_note_wanted(const char *name, const void *caller)
{
    note_wanted(name);
    if (after(opencl_getter, name))
        *(is_in_opencl_loader(caller) ? &has_started_opencl : &has_interop) = true;
}

static void note_import(const char *name)
{
    note_wanted(name);
    if (after(opencl_getter, name))
        imports_opencl_getter = true;
}

static int note_imports(struct dl_phdr_info *object, size_t size, void *argument)
{
    static unsigned long long loads_seen; /* the C library calls us under a lock */
    (void)size;
    bool *has_begun = argument;
    if (!*has_begun && object->dlpi_adds == loads_seen)
        return 1;
    *has_begun = true;
    loads_seen = object->dlpi_adds;

    /* The second word counts all symbols, or in GNU's table the undefined ones that lead. */
    struct tables tables = tables_of(object);
    const uint32_t *header = tables.hash ? tables.hash : tables.gnu_hash;
    for (uint32_t i = 1; header && tables.symbols && tables.names && i < header[1]; i++)
        if (tables.symbols[i].st_shndx == SHN_UNDEF)
            note_import(tables.names + tables.symbols[i].st_name);
    return 0;
}

bool shim_has_interop(void)
{
    bool has_begun = false;
    if (!has_interop)
        dl_iterate_phdr(note_imports, &has_begun);
    return has_interop || (imports_opencl_getter && has_started_opencl);
}
