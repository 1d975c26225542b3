// The block offset table and the break table on their own. Places are offsets in bytes.
#ifndef TESTS_SHIM_TABLES_SHIM_H
#define TESTS_SHIM_TABLES_SHIM_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

// A space of fillers, and its offset table. Each call below first writes the chunk's filler.
typedef struct shim_offsets shim_offsets;
shim_offsets *shim_offsets_create(size_t bytes);
void shim_offsets_destroy(shim_offsets *space);
void shim_offsets_append(shim_offsets *space, size_t start, size_t end);
void shim_offsets_record(shim_offsets *space, size_t start, size_t end);
void shim_offsets_extend(shim_offsets *space, size_t start, size_t end, size_t from);
void shim_offsets_shorten(shim_offsets *space, size_t start, size_t end);
size_t shim_offsets_find(const shim_offsets *space, size_t at);

// A mark bitmap and a break table, over addresses that hold no memory.
typedef struct shim_breaks shim_breaks;
extern const size_t shim_block_bytes;
shim_breaks *shim_breaks_create(size_t blocks);
void shim_breaks_destroy(shim_breaks *space);
void shim_breaks_mark(shim_breaks *space, size_t start, size_t object, size_t end);
void shim_breaks_count(shim_breaks *space, size_t block);
size_t shim_breaks_live_bytes(const shim_breaks *space, size_t block);
void shim_breaks_set_destination(shim_breaks *space, size_t block, size_t destination);
size_t shim_breaks_relocate(const shim_breaks *space, size_t object);
void shim_breaks_reset(shim_breaks *space, size_t block);

SCAV_END_DECLS

#endif
