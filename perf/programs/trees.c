// Two programs that build and drop complete binary trees beside a long-lived one: gcbench, after
// Ellis, Kovac and Boehm, and binary-trees, after the Benchmarks Game. The mutators share out the
// trees of each depth. The size is that of the long-lived tree.
#include "programs/threads.h"

typedef struct tree {
  struct tree *left;
  struct tree *right;
} tree;

// gcbench's nodes also carry two numbers.
typedef struct numbered_tree {
  tree *left;
  tree *right;
  int32_t numbers[2];
} numbered_tree;

enum { HEADER_BYTES = 8, LEAST_DEPTH = 4, DEPTH_STEP = 2, ARRAY_ELEMENTS_PER_NODE = 4 };

static managed_type node_type;

static size_t nodes_at(size_t depth) { return ((size_t)2 << depth) - 1; }

// That of the largest complete tree within the size.
static size_t depth_of(const job *work) { return (size_t)(62 - __builtin_clzll(work->size + 1)); }

static size_t least(size_t first, size_t second) { return first < second ? first : second; }

static tree *build_bottom_up(mutator *m, size_t depth) {
  if (depth == 0) return new_struct(m, node_type);
  tree *left = build_bottom_up(m, depth - 1);
  tree *right = NULL;
  managed_scope scope = ROOTS(m, left, right);
  right = build_bottom_up(m, depth - 1);
  tree *parent = new_struct(m, node_type);
  parent->left = left;
  parent->right = right;
  leave_roots(m, scope);
  return parent;
}

// Stores young children into older parents. Returns `parent`, which may have moved.
static tree *populate(mutator *m, tree *parent, size_t depth) {
  if (depth == 0) return parent;
  managed_scope scope = ROOTS(m, parent);
  STORE(m, parent->left, new_struct(m, node_type));
  STORE(m, parent->right, new_struct(m, node_type));
  populate(m, parent->left, depth - 1);
  populate(m, parent->right, depth - 1);
  leave_roots(m, scope);
  return parent;
}

static tree *build_top_down(mutator *m, size_t depth) {
  return populate(m, new_struct(m, node_type), depth);
}

static uint64_t count_small(const tree *root) {
  return root->left == NULL ? 1 : 1 + count_small(root->left) + count_small(root->right);
}

// Polls between subtrees, so that no other thread waits for the whole count.
static uint64_t count_nodes(mutator *m, tree *root, size_t depth) {
  if (depth <= 8) return count_small(root);
  managed_scope scope = ROOTS(m, root);
  poll_collector(m);
  uint64_t count = 1 + count_nodes(m, root->left, depth - 1);
  count += count_nodes(m, root->right, depth - 1);
  leave_roots(m, scope);
  return count;
}

static uint64_t build_and_count(mutator *m, size_t depth) {
  return count_nodes(m, build_bottom_up(m, depth), depth);
}

// gcbench does not walk its short-lived trees; one edge shows that they were built.
static uint64_t left_depth(const tree *root) {
  uint64_t depth = 0;
  for (; root->left != NULL; root = root->left) depth++;
  return depth;
}

static size_t gcbench_trees(size_t deepest, size_t depth) {
  return 2 * nodes_at(deepest + 2) / nodes_at(depth);
}

static uint64_t gcbench_share(mutator *m, const job *work, size_t index) {
  uint64_t sum = 0;
  for (size_t deepest = depth_of(work), depth = LEAST_DEPTH; depth <= deepest;
       depth += DEPTH_STEP) {
    size_t trees = share_of(work, index, gcbench_trees(deepest, depth));
    for (size_t i = 0; i < trees; i++) sum += left_depth(build_top_down(m, depth));
    for (size_t i = 0; i < trees; i++) sum += left_depth(build_bottom_up(m, depth));
  }
  return sum;
}

static uint64_t run_gcbench(mutator *m, const job *work) {
  size_t depth = depth_of(work);
  uint64_t checksum = left_depth(build_bottom_up(m, depth + 2)); // Stretches the heap.
  tree *long_lived = build_top_down(m, depth);
  double *array = NULL;
  managed_scope scope = ROOTS(m, long_lived, array);
  size_t elements = ARRAY_ELEMENTS_PER_NODE * nodes_at(depth);
  array = (double *)new_bytes(m, elements * sizeof(double));
  for (size_t i = 0; i < elements / 2; i++) array[i] = 1.0 / (double)(i + 1);

  checksum = mix(checksum, run_shares(m, work, gcbench_share));
  checksum = mix(checksum, count_nodes(m, long_lived, depth));
  checksum = mix(checksum, (uint64_t)(1e9 * array[elements / 4]));
  leave_roots(m, scope);
  return checksum;
}

static size_t gcbench_live_bytes(const job *work) {
  size_t depth = depth_of(work);
  // In long-lived trees: that tree, its array, and the short-lived ones, or else the stretch tree.
  size_t trees = 2 + least(work->mutators, gcbench_trees(depth, depth));
  return (trees > 4 ? trees : 4) * nodes_at(depth) * (HEADER_BYTES + sizeof(numbered_tree));
}

static void prepare_gcbench(mutator *m) {
  node_type = MANAGED_STRUCT(m, numbered_tree, left, right);
}

static size_t binary_trees_at(size_t deepest, size_t depth) {
  return (size_t)1 << (deepest - depth + LEAST_DEPTH);
}

static uint64_t binary_trees_share(mutator *m, const job *work, size_t index) {
  uint64_t sum = 0;
  for (size_t deepest = depth_of(work), depth = LEAST_DEPTH; depth <= deepest; depth += DEPTH_STEP)
    for (size_t i = share_of(work, index, binary_trees_at(deepest, depth)); i > 0; i--)
      sum += build_and_count(m, depth);
  return sum;
}

static uint64_t run_binary_trees(mutator *m, const job *work) {
  size_t depth = depth_of(work);
  uint64_t checksum = build_and_count(m, depth + 1); // Stretches the heap.
  tree *long_lived = build_bottom_up(m, depth);
  managed_scope scope = ROOTS(m, long_lived);
  checksum = mix(checksum, run_shares(m, work, binary_trees_share));
  checksum = mix(checksum, count_nodes(m, long_lived, depth));
  leave_roots(m, scope);
  return checksum;
}

static size_t binary_trees_live_bytes(const job *work) {
  size_t depth = depth_of(work);
  size_t trees = 1 + least(work->mutators, binary_trees_at(depth, depth));
  return trees * nodes_at(depth) * (HEADER_BYTES + sizeof(tree));
}

static void prepare_binary_trees(mutator *m) { node_type = MANAGED_STRUCT(m, tree, left, right); }

const program gcbench_program = {.name = "gcbench",
                                 .description = "trees built top down and bottom up",
                                 .default_size = 1 << 17,
                                 .live_bytes = gcbench_live_bytes,
                                 .prepare = prepare_gcbench,
                                 .run = run_gcbench};

const program binary_trees_program = {.name = "binary-trees",
                                      .description = "trees built and walked",
                                      .default_size = 1 << 19,
                                      .live_bytes = binary_trees_live_bytes,
                                      .prepare = prepare_binary_trees,
                                      .run = run_binary_trees};
