; Builds and sums binary trees. A pointer in address space 1 is a reference, and nothing here roots
; one: LLVM records where they are at each call, and Scav reads those records.

%node = type { %node addrspace(1)*, %node addrspace(1)*, i64 }

declare %node addrspace(1)* @new_node(i64)
declare void @poll_for_stop()
declare void @store_reference(%node addrspace(1)* addrspace(1)*, %node addrspace(1)*) "gc-leaf-function"

; Every node holds its height. `parent` is live across the calls that build its children.
define %node addrspace(1)* @build_tree(i64 %height) gc "statepoint-example" {
  %parent = call %node addrspace(1)* @new_node(i64 %height)
  %is_leaf = icmp ule i64 %height, 1
  br i1 %is_leaf, label %done, label %children
children:
  %below = sub i64 %height, 1
  %left = call %node addrspace(1)* @build_tree(i64 %below)
  %right = call %node addrspace(1)* @build_tree(i64 %below)
  %left_slot = getelementptr %node, %node addrspace(1)* %parent, i64 0, i32 0
  %right_slot = getelementptr %node, %node addrspace(1)* %parent, i64 0, i32 1
  call void @store_reference(%node addrspace(1)* addrspace(1)* %left_slot, %node addrspace(1)* %left)
  call void @store_reference(%node addrspace(1)* addrspace(1)* %right_slot, %node addrspace(1)* %right)
  br label %done
done:
  ret %node addrspace(1)* %parent
}

; A front end emits its own polls, in loops and recursion that do not allocate.
define i64 @sum_tree(%node addrspace(1)* %tree) gc "statepoint-example" {
  %is_empty = icmp eq %node addrspace(1)* %tree, null
  br i1 %is_empty, label %empty, label %sum
empty:
  ret i64 0
sum:
  call void @poll_for_stop()
  %left_slot = getelementptr %node, %node addrspace(1)* %tree, i64 0, i32 0
  %left = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %left_slot
  %left_sum = call i64 @sum_tree(%node addrspace(1)* %left)
  %right_slot = getelementptr %node, %node addrspace(1)* %tree, i64 0, i32 1
  %right = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %right_slot
  %right_sum = call i64 @sum_tree(%node addrspace(1)* %right)
  %value_slot = getelementptr %node, %node addrspace(1)* %tree, i64 0, i32 2
  %value = load i64, i64 addrspace(1)* %value_slot
  %children = add i64 %left_sum, %right_sum
  %total = add i64 %children, %value
  ret i64 %total
}
