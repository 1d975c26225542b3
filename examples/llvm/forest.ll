; Fills an array with trees, and sums them. It is a second object file, so the program's section
; holds two tables.

%node = type { %node addrspace(1)*, %node addrspace(1)*, i64 }

declare %node addrspace(1)* addrspace(1)* @new_array(i64)
declare void @store_reference(%node addrspace(1)* addrspace(1)*, %node addrspace(1)*) "gc-leaf-function"
declare %node addrspace(1)* @build_tree(i64)
declare i64 @sum_tree(%node addrspace(1)*)

; `cursor` and `end` are derived pointers, and `end` lies outside the array. `count` is at least 1.
define i64 @sum_forest(i64 %count, i64 %height) gc "statepoint-example" {
entry:
  %array = call %node addrspace(1)* addrspace(1)* @new_array(i64 %count)
  %end = getelementptr %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %array, i64 %count
  br label %fill
fill:
  %cursor = phi %node addrspace(1)* addrspace(1)* [ %array, %entry ], [ %next, %fill ]
  %tree = call %node addrspace(1)* @build_tree(i64 %height)
  call void @store_reference(%node addrspace(1)* addrspace(1)* %cursor, %node addrspace(1)* %tree)
  %next = getelementptr %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %cursor, i64 1
  %is_full = icmp eq %node addrspace(1)* addrspace(1)* %next, %end
  br i1 %is_full, label %add, label %fill
add:
  %after = phi %node addrspace(1)* addrspace(1)* [ %end, %fill ], [ %slot, %add ]
  %so_far = phi i64 [ 0, %fill ], [ %total, %add ]
  %slot = getelementptr %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %after, i64 -1
  %each = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %slot
  %sum = call i64 @sum_tree(%node addrspace(1)* %each)
  %total = add i64 %so_far, %sum
  %is_first = icmp eq %node addrspace(1)* addrspace(1)* %slot, %array
  br i1 %is_first, label %done, label %add
done:
  ret i64 %total
}
