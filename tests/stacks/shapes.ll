; Frames of awkward shapes. Each function takes two references to numbers, holds them across a
; collection, and returns a sum that it reads through them afterwards.

declare void @collect()
declare void @collect_with_arguments(i64, i64, i64, i64, i64, i64, i64, i64, i64)
declare i64 @call_back(i64 addrspace(1)*, i64 addrspace(1)*)
declare void @use(i8*) "gc-leaf-function"

define internal i64 @add(i64 addrspace(1)* %a, i64 addrspace(1)* %b) "gc-leaf-function" {
  %x = load i64, i64 addrspace(1)* %a
  %y = load i64, i64 addrspace(1)* %b
  %sum = add i64 %x, %y
  ret i64 %sum
}

define i64 @pushed_arguments(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  call void @collect_with_arguments(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9)
  %sum = call i64 @add(i64 addrspace(1)* %a, i64 addrspace(1)* %b)
  ret i64 %sum
}

; Its slots are relative to the frame pointer.
define i64 @variable_frame(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  %bytes = load i64, i64 addrspace(1)* %a
  %space = alloca i8, i64 %bytes
  call void @use(i8* %space)
  call void @collect()
  %sum = call i64 @add(i64 addrspace(1)* %a, i64 addrspace(1)* %b)
  ret i64 %sum
}

define i64 @aligned_frame(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  %space = alloca i8, align 128
  call void @use(i8* %space)
  call void @collect()
  %sum = call i64 @add(i64 addrspace(1)* %a, i64 addrspace(1)* %b)
  ret i64 %sum
}

define i64 @deopt_state(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  %number = load i64, i64 addrspace(1)* %a
  call void @collect() [ "deopt"(i64 %number, i64 addrspace(1)* %b, i64 81985529216486895) ]
  %sum = call i64 @add(i64 addrspace(1)* %a, i64 addrspace(1)* %b)
  ret i64 %sum
}

define i64 @vector(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  %half = insertelement <2 x i64 addrspace(1)*> undef, i64 addrspace(1)* %a, i32 0
  %both = insertelement <2 x i64 addrspace(1)*> %half, i64 addrspace(1)* %b, i32 1
  call void @collect()
  %first = extractelement <2 x i64 addrspace(1)*> %both, i32 0
  %second = extractelement <2 x i64 addrspace(1)*> %both, i32 1
  %sum = call i64 @add(i64 addrspace(1)* %first, i64 addrspace(1)* %second)
  ret i64 %sum
}

; Two derived pointers share a base. They come from a select, which LLVM cannot compute again.
define i64 @shared_base(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  %y = load i64, i64 addrspace(1)* %b
  %is_zero = icmp eq i64 %y, 0
  %far = getelementptr i64, i64 addrspace(1)* %a, i64 1000
  %near = getelementptr i64, i64 addrspace(1)* %a, i64 -1000
  %high = select i1 %is_zero, i64 addrspace(1)* %near, i64 addrspace(1)* %far
  %low = select i1 %is_zero, i64 addrspace(1)* %far, i64 addrspace(1)* %near
  call void @collect()
  %from_high = getelementptr i64, i64 addrspace(1)* %high, i64 -1000
  %from_low = getelementptr i64, i64 addrspace(1)* %low, i64 1000
  %twice = call i64 @add(i64 addrspace(1)* %from_high, i64 addrspace(1)* %from_low)
  %x = udiv i64 %twice, 2
  %z = load i64, i64 addrspace(1)* %b
  %sum = add i64 %x, %z
  ret i64 %sum
}

; C code in between calls compiled code again, so the stack has two runs of compiled frames.
define i64 @reentered(i64 addrspace(1)* %a, i64 addrspace(1)* %b) gc "statepoint-example" {
  %inner = call i64 @call_back(i64 addrspace(1)* %a, i64 addrspace(1)* %b)
  %outer = call i64 @add(i64 addrspace(1)* %a, i64 addrspace(1)* %b)
  %twice = add i64 %inner, %outer
  %sum = udiv i64 %twice, 2
  ret i64 %sum
}
