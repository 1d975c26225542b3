// The stores that hold objects: interned strings, tags, monitors, managed parts, allocation events
// and samples. A call that may be a safepoint is made with no lock held, on an object in a
// register.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/operations/identity.h"

#include <inttypes.h>

enum { KEYS = 400, HASHES = 300, HELD_MONITORS = 6, MAX_EVENTS = 8, SAMPLES_READ = 16 };
enum { MAX_DEAD_TAGS = 1 << 16, RECORD_MARK = 0x5ca7, SITE = 77 };

typedef struct held_monitor {
  model_object *object;
  void *record;
} held_monitor;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static model_object *interned[KEYS]; // Weak.
static held_monitor monitors[HELD_MONITORS];
static model_object *parts[SCAV_MANAGED_PART_COUNT];
static model_object *events[MAX_EVENTS];
static uint64_t events_posted;
static uint64_t events_taken;

// The tags of objects that have died, until the heap reports them.
static pthread_mutex_t dead_tags_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t dead_tags[MAX_DEAD_TAGS];
static size_t dead_tag_count;

static atomic_size_t monitor_records; // Relaxed: it is read once every other thread has ended.

static uint64_t tag_for(const model_object *object) { return object->serial + 1; }

static void note_dead_tag(const model_object *object) {
  if (!object->is_tagged) return;
  pthread_mutex_lock(&dead_tags_lock);
  REQUIRE(dead_tag_count < MAX_DEAD_TAGS, "the tags of dead objects are not being reported");
  dead_tags[dead_tag_count++] = tag_for(object);
  pthread_mutex_unlock(&dead_tags_lock);
}

static void accept_freed_tag(uint64_t tag, void *unused) {
  (void)unused;
  pthread_mutex_lock(&dead_tags_lock);
  size_t index = 0;
  while (index < dead_tag_count && dead_tags[index] != tag) index++;
  REQUIRE(index < dead_tag_count, "tag %" PRIu64 " was reported twice, or while it lives", tag);
  dead_tags[index] = dead_tags[--dead_tag_count];
  pthread_mutex_unlock(&dead_tags_lock);
}

static void init_record(void *record, void *unused) {
  (void)unused;
  REQUIRE(*(uint64_t *)record == 0, "a new monitor record is not zeroed");
  *(uint64_t *)record = RECORD_MARK;
  atomic_fetch_add_explicit(&monitor_records, 1, memory_order_relaxed);
}

static void destroy_record(void *record, void *unused) {
  (void)unused;
  REQUIRE(*(uint64_t *)record == RECORD_MARK, "a monitor record was destroyed twice");
  *(uint64_t *)record = 0;
  atomic_fetch_sub_explicit(&monitor_records, 1, memory_order_relaxed);
}

static void start(scav_thread *thread, random_source *random) {
  scav_tags_on_freed(thread, accept_freed_tag, NULL);
  scav_monitor_spec spec = {.record_bytes = sizeof(uint64_t) + random_size(random, 9),
                            .init = init_record,
                            .destroy = destroy_record};
  REQUIRE(scav_monitors_configure(thread, &spec, NULL), "could not configure monitors");
}

static void trace(void) {
  for (size_t key = 0; key < KEYS; key++)
    if (interned[key] != NULL && interned[key]->address == NULL) interned[key] = NULL;
  for (const held_monitor *each = monitors; each < monitors + HELD_MONITORS; each++) {
    if (each->object == NULL) continue;
    REQUIRE(scav_monitor_object(each->record) == each->object->address &&
                *(uint64_t *)each->record == RECORD_MARK,
            "the monitor of object %" PRIu64 " has lost it", each->object->serial);
    model_reach(each->object);
  }
  for (size_t part = 0; part < SCAV_MANAGED_PART_COUNT; part++) model_reach(parts[part]);
  for (uint64_t i = events_taken; i < events_posted; i++) model_reach(events[i % MAX_EVENTS]);
}

// Objects have no room for a key, so a key is the tag of the object, which is its serial number.
typedef struct string_key {
  scav_thread *thread;
  size_t number;
} string_key;

static bool has_key(const void *object, const void *opaque) {
  const string_key *key = opaque;
  uint64_t tag = scav_tag_get(key->thread, object);
  REQUIRE(tag != 0, "the interned object at %p has lost its tag", object);
  return tag % KEYS == key->number;
}

static void intern(mutator *self) {
  model_object *object = random_object(self);
  if (object == NULL) return;
  uint64_t tag = scav_tag_get(self->thread, object->address);
  REQUIRE(tag == 0 || tag == tag_for(object), "object %" PRIu64 " has the tag %" PRIu64,
          object->serial, tag);
  REQUIRE(scav_tag_set(self->thread, object->address, tag_for(object)), "could not tag");
  string_key key = {self->thread, tag_for(object) % KEYS};
  uint64_t hash = key.number % HASHES;

  // An entry that the model knows of must be found, and no other may take its place.
  pthread_mutex_lock(&lock);
  object->is_tagged = true;
  const model_object *known = interned[key.number];
  REQUIRE(known == NULL || scav_intern_find(self->thread, hash, has_key, &key) == known->address,
          "the string with key %zu was not found", key.number);
  pthread_mutex_unlock(&lock);
  const void *winner = scav_intern(self->thread, hash, has_key, &key, object->address);
  REQUIRE(winner != NULL && has_key(winner, &key), "interning key %zu failed", key.number);
  if (winner != object->address) return;
  pthread_mutex_lock(&lock);
  REQUIRE(interned[key.number] == NULL || interned[key.number] == object, "key %zu has two strings",
          key.number);
  interned[key.number] = object;
  pthread_mutex_unlock(&lock);
}

// A monitor displaces the hash, which may first be asked for before, during or after its life.
static void replace_monitor(mutator *self) {
  held_monitor added = {random_object(self), NULL};
  if (added.object != NULL) {
    if (one_in(&self->random, 3)) check_hash(self, added.object);
    added.record = scav_monitor_acquire(self->thread, added.object->address);
    REQUIRE(added.record != NULL, "could not acquire a monitor");
    REQUIRE(scav_monitor_find(self->thread, added.object->address) == added.record,
            "a monitor that is acquired was not found");
  }
  pthread_mutex_lock(&lock);
  for (const held_monitor *each = monitors; each < monitors + HELD_MONITORS; each++)
    REQUIRE((each->object == added.object) == (each->record == added.record),
            "objects and their monitors are not one to one");
  held_monitor *entry = &monitors[random_below(&self->random, HELD_MONITORS)];
  held_monitor removed = *entry;
  *entry = added;
  pthread_mutex_unlock(&lock);
  if (removed.object == NULL) return;
  if (one_in(&self->random, 2)) check_hash(self, removed.object);
  scav_monitor_release(self->thread, removed.record);
  set_random_register(self, reference_to(self, removed.object));
}

static void *address_of(const model_object *object) { return object ? object->address : NULL; }

static void replace_part(mutator *self) {
  scav_managed_part part = (scav_managed_part)random_below(&self->random, SCAV_MANAGED_PART_COUNT);
  pthread_mutex_lock(&lock);
  REQUIRE(scav_management_get(self->thread, part) == address_of(parts[part]),
          "managed part %d has lost its object", (int)part);
  scav_management_remove(self->thread, part);
  parts[part] = random_object(self);
  scav_management_install(self->thread, part, address_of(parts[part]));
  pthread_mutex_unlock(&lock);
}

static void pass_event(mutator *self) {
  pthread_mutex_lock(&lock);
  if (events_posted - events_taken == MAX_EVENTS) {
    scav_allocation_event event;
    REQUIRE(scav_allocation_event_take(self->thread, &event) && event.data == events_taken &&
                event.object == address_of(events[events_taken % MAX_EVENTS]),
            "allocation event %" PRIu64 " is wrong", events_taken);
    events_taken++;
  }
  const model_object *object = events[events_posted % MAX_EVENTS] = random_object(self);
  REQUIRE(scav_allocation_event_post(self->thread,
                                     (scav_allocation_event){address_of(object), events_posted++}),
          "could not post an event");
  pthread_mutex_unlock(&lock);
}

static uint64_t name_site(scav_thread *thread, void *unused) {
  (void)thread, (void)unused;
  return SITE;
}

static void use_profiler(mutator *self) {
  scav_sample samples[SAMPLES_READ];
  size_t count = scav_samples_read(self->thread, samples, SAMPLES_READ);
  for (size_t i = 0; i < count && i < SAMPLES_READ; i++)
    REQUIRE(scav_size_of(self->thread, samples[i].object) == samples[i].bytes &&
                samples[i].site == SITE,
            "the sample at %p is not the object that was allocated", samples[i].object);
  if (one_in(&self->random, 4)) scav_samples_clear(self->thread);
  scav_sampling sampling = {.interval_bytes = random_size(&self->random, 16), .site = name_site};
  scav_sampling_set(self->thread, one_in(&self->random, 2) ? &sampling : NULL);
}

typedef struct tag_search {
  const model_object *object;
  size_t found;
} tag_search;

static void compare_tag(void *address, uint64_t tag, void *data) {
  tag_search *search = data;
  REQUIRE((address == search->object->address) == (tag == tag_for(search->object)),
          "tag %" PRIu64 " is listed with the wrong object", tag);
  search->found += address == search->object->address;
}

static void list_tags(mutator *self) {
  tag_search search = {random_object(self), 0};
  if (search.object == NULL || scav_tag_get(self->thread, search.object->address) == 0) return;
  scav_tags_for_each(self->thread, compare_tag, &search);
  REQUIRE(search.found == 1, "a tag was listed %zu times", search.found);
}

static void finish(scav_thread *thread) {
  scav_tags_flush(thread);
  REQUIRE(dead_tag_count == 0, "%zu tags of dead objects were never reported", dead_tag_count);
}

static void after_heap(void) {
  REQUIRE(monitor_records == 0, "%zu monitor records were never destroyed", monitor_records);
}

static void flush_tags(mutator *self) { scav_tags_flush(self->thread); }

static const operation operations[] = {
    {.run = intern, .weight = 300},      {.run = replace_monitor, .weight = 200},
    {.run = replace_part, .weight = 20}, {.run = pass_event, .weight = 40},
    {.run = use_profiler, .weight = 10}, {.run = list_tags, .weight = 30},
    {.run = flush_tags, .weight = 10},   {0},
};

const feature tables_feature = {.operations = operations,
                                .start = start,
                                .trace = trace,
                                .on_death = note_dead_tag,
                                .finish = finish,
                                .after_heap = after_heap};
