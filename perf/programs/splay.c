// A splay tree whose nodes carry payloads. Each step inserts a random key and removes its
// predecessor, so old nodes are rewritten all the time. Each mutator has a tree of its own.
#include "programs/threads.h"

typedef struct payload {
  void *left; // Payloads, or at the bottom two byte arrays.
  void *right;
} payload;

typedef struct splay_node {
  struct splay_node *left;
  struct splay_node *right;
  payload *value;
  uint64_t key;
} splay_node;

enum { PAYLOAD_DEPTH = 4, NUMBERS_LENGTH = 40, TEXT_LENGTH = 24, STEPS_PER_NODE = 12 };
enum { OBJECTS_PER_NODE = 64, BYTES_PER_NODE = 40 + 31 * 24 + 16 * (56 + 40), KEYS = 1 << 30 };

static managed_type node_type, payload_type;

static payload *new_payload(mutator *m, size_t depth, uint64_t key) {
  payload *made = new_struct(m, payload_type);
  managed_scope scope = ROOTS(m, made);
  if (depth == 0) {
    STORE(m, made->left, new_bytes(m, NUMBERS_LENGTH));
    STORE(m, made->right, new_bytes(m, TEXT_LENGTH));
    *(uint8_t *)made->right = (uint8_t)(key & 127);
  } else {
    STORE(m, made->left, new_payload(m, depth - 1, key));
    STORE(m, made->right, new_payload(m, depth - 1, key + depth));
  }
  leave_roots(m, scope);
  return made;
}

static uint64_t label_of(const payload *value) {
  for (size_t depth = PAYLOAD_DEPTH; depth > 0; depth--) value = value->right;
  return *(const uint8_t *)value->right;
}

// Sleator and Tarjan's top-down splay. Returns the new root: the key, or a neighbour of it.
static splay_node *splay(mutator *m, splay_node *root, uint64_t key) {
  splay_node sides = {0};
  splay_node *smaller = &sides;
  splay_node *larger = &sides;
  while (key != root->key) {
    splay_node *child = key < root->key ? root->left : root->right;
    if (child == NULL) break;
    if (key < root->key) {
      if (key < child->key && child->left != NULL) {
        STORE(m, root->left, child->right);
        STORE(m, child->right, root);
        root = child;
      }
      STORE(m, larger->left, root);
      larger = root;
      root = root->left;
    } else {
      if (key > child->key && child->right != NULL) {
        STORE(m, root->right, child->left);
        STORE(m, child->left, root);
        root = child;
      }
      STORE(m, smaller->right, root);
      smaller = root;
      root = root->right;
    }
  }
  STORE(m, smaller->right, root->left);
  STORE(m, larger->left, root->right);
  STORE(m, root->left, sides.right);
  STORE(m, root->right, sides.left);
  return root;
}

// Inserts a key that is not in the tree yet, and returns it as the root.
static splay_node *insert_random(mutator *m, splay_node *root, sequence *random) {
  uint64_t key = random_below(random, KEYS);
  while (root != NULL && (root = splay(m, root, key))->key == key) key = random_below(random, KEYS);

  payload *value = NULL;
  managed_scope scope = ROOTS(m, root, value);
  value = new_payload(m, PAYLOAD_DEPTH, key);
  splay_node *made = new_struct(m, node_type);
  leave_roots(m, scope);
  made->key = key;
  made->value = value;
  if (root != NULL && key < root->key) {
    made->left = root->left;
    made->right = root;
    STORE(m, root->left, NULL);
  } else if (root != NULL) {
    made->right = root->right;
    made->left = root;
    STORE(m, root->right, NULL);
  }
  return made;
}

static uint64_t splay_share(mutator *m, const job *work, size_t index) {
  size_t nodes = share_of(work, index, work->size / OBJECTS_PER_NODE);
  sequence random = {index + 1};
  splay_node *root = NULL; // insert_random roots it, and nothing else here is a safepoint.
  for (size_t i = 0; i < nodes; i++) root = insert_random(m, root, &random);

  uint64_t checksum = 0;
  for (size_t step = 0; step < nodes * STEPS_PER_NODE; step++) {
    root = insert_random(m, root, &random);
    splay_node *removed = root;
    if (root->left == NULL) {
      root = root->right;
    } else {
      removed = splay(m, root->left, root->key);
      STORE(m, root->left, removed->left);
    }
    checksum = mix(checksum, removed->key + label_of(removed->value));
  }
  return checksum;
}

static uint64_t run_splay(mutator *m, const job *work) { return run_shares(m, work, splay_share); }

static size_t splay_live_bytes(const job *work) {
  return work->size / OBJECTS_PER_NODE * BYTES_PER_NODE;
}

static void prepare_splay(mutator *m) {
  node_type = MANAGED_STRUCT(m, splay_node, left, right, value);
  payload_type = MANAGED_STRUCT(m, payload, left, right);
}

const program splay_program = {.name = "splay",
                               .description = "a splay tree with payloads, constantly changed",
                               .default_size = 1 << 20,
                               .live_bytes = splay_live_bytes,
                               .prepare = prepare_splay,
                               .run = run_splay};
