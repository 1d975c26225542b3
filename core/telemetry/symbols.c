#include "core/telemetry/symbols.h"

#include "core/os/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct function {
  extent code; // Without the module's bias.
  const char *name;
} function;

typedef struct module {
  struct module *next;
  extent segment;
  address bias;
  char *file; // Mapped, or NULL.
  size_t file_bytes;
  function *functions; // In the order of their addresses.
  size_t function_count;
  size_t function_bytes; // Mapped.
  char path[PATH_MAX];   // Empty for the program itself.
} module;

// NULL unless the file holds them all.
static const void *items_at(const module *loaded, size_t offset, size_t count, size_t each) {
  bool fits = offset <= loaded->file_bytes && count <= (loaded->file_bytes - offset) / each;
  return loaded->file && fits ? loaded->file + offset : NULL;
}

static void sift_down(function *heap, size_t count, size_t index) {
  function sinking = heap[index];
  for (size_t child; (child = 2 * index + 1) < count; index = child) {
    if (child + 1 < count && heap[child + 1].code.start > heap[child].code.start) child++;
    if (heap[child].code.start <= sinking.code.start) break;
    heap[index] = heap[child];
  }
  heap[index] = sinking;
}

// A heapsort, because qsort calls malloc.
static void sort_functions(function *functions, size_t count) {
  for (size_t index = count / 2; index-- > 0;) sift_down(functions, count, index);
  while (count-- > 1) {
    function last = functions[0];
    functions[0] = functions[count];
    functions[count] = last;
    sift_down(functions, count, 0);
  }
}

static void read_functions(module *loaded, const Elf64_Shdr *table, const Elf64_Shdr *strings) {
  size_t count = table->sh_size / sizeof(Elf64_Sym);
  const Elf64_Sym *symbols = items_at(loaded, table->sh_offset, count, sizeof *symbols);
  const char *names = items_at(loaded, strings->sh_offset, strings->sh_size, 1);
  if (!symbols || !names || count == 0 || strings->sh_size == 0 || names[strings->sh_size - 1])
    return;
  loaded->function_bytes = count * sizeof *loaded->functions;
  loaded->functions = os_map(loaded->function_bytes);
  if (!loaded->functions) return;
  for (const Elf64_Sym *each = symbols; each < symbols + count; each++)
    if (ELF64_ST_TYPE(each->st_info) == STT_FUNC && each->st_size > 0 &&
        each->st_name < strings->sh_size)
      loaded->functions[loaded->function_count++] =
          (function){{each->st_value, each->st_value + each->st_size}, names + each->st_name};
  sort_functions(loaded->functions, loaded->function_count);
}

static void read_symbols(module *loaded) {
  const Elf64_Ehdr *header = items_at(loaded, 0, 1, sizeof *header);
  if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return;
  const Elf64_Shdr *sections = items_at(loaded, header->e_shoff, header->e_shnum, sizeof *sections);
  const Elf64_Shdr *table = NULL;
  // A stripped file still has the table of what it exports.
  for (size_t i = 0; sections && i < header->e_shnum; i++)
    if (sections[i].sh_type == SHT_SYMTAB || (sections[i].sh_type == SHT_DYNSYM && !table))
      table = &sections[i];
  if (table && table->sh_link < header->e_shnum)
    read_functions(loaded, table, &sections[table->sh_link]);
}

static void map_file(module *loaded) {
  int descriptor = open(loaded->path[0] ? loaded->path : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  struct stat status;
  loaded->file_bytes = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  void *file = mmap(NULL, loaded->file_bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
  loaded->file = file == MAP_FAILED ? NULL : file;
  close(descriptor);
}

typedef struct module_search {
  address code;
  module *found;
} module_search;

static int match_module(struct dl_phdr_info *info, size_t info_bytes, void *data) {
  (void)info_bytes;
  module_search *search = data;
  for (const Elf64_Phdr *each = info->dlpi_phdr; each < info->dlpi_phdr + info->dlpi_phnum;
       each++) {
    address start = info->dlpi_addr + each->p_vaddr;
    extent segment = {start, start + each->p_memsz};
    if (each->p_type != PT_LOAD || !extent_holds(segment, search->code)) continue;
    search->found = os_map(sizeof(module));
    if (!search->found) return 1;
    *search->found = (module){.segment = segment, .bias = info->dlpi_addr};
    strncpy(search->found->path, info->dlpi_name, PATH_MAX - 1);
    return 1;
  }
  return 0;
}

static const module *module_of(symbol_tables *tables, address code) {
  for (const module *each = tables->modules; each; each = each->next)
    if (extent_holds(each->segment, code)) return each;
  module_search search = {code, NULL};
  dl_iterate_phdr(match_module, &search);
  if (!search.found) return NULL;
  map_file(search.found);
  read_symbols(search.found);
  search.found->next = tables->modules;
  return tables->modules = search.found;
}

static int locate_offset(const void *key, const void *candidate) {
  address offset = *(const address *)key;
  extent code = ((const function *)candidate)->code;
  return (offset >= code.end) - (offset < code.start);
}

code_name symbols_find(symbol_tables *tables, address code) {
  const module *loaded = module_of(tables, code);
  if (!loaded) return (code_name){0};
  address offset = code - loaded->bias;
  const function *found = loaded->functions
                              ? bsearch(&offset, loaded->functions, loaded->function_count,
                                        sizeof *found, locate_offset)
                              : NULL;
  return (code_name){found ? found->name : NULL,
                     loaded->path[0] ? basename(loaded->path) : program_invocation_short_name,
                     offset};
}

void symbols_destroy(symbol_tables *tables) {
  for (module *each = tables->modules, *next = NULL; each; each = next) {
    next = each->next;
    os_unmap(each->file, each->file_bytes);
    os_unmap(each->functions, each->function_bytes);
    os_unmap(each, sizeof *each);
  }
}
