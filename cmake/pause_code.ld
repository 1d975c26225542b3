/* The functions that even an empty scavenge runs, gathered so that tasks/pause.c can prefetch them.
   One that is missing here only makes short pauses a little longer. */
SECTIONS {
  .text.scav_pause 0 : {
    pause_code_start = .;
    *(
      .text.call_stack_note_run .text.card_table_next_dirty_block
      .text.card_table_swap .text.claim_locked .text.claim_now .text.collect
      .text.commit_map_is_committed .text.commit_map_note_touch .text.deliveries_end_collection
      .text.deliveries_queue_destructors .text.deliveries_queue_finalizable .text.enqueue_card_task
      .text.enqueue_scavenge_roots_tasks .text.is_traced_from_object
      .text.join .text.join_round .text.join_scavenge .text.learn
      .text.lease_end .text.lease_forget_shared .text.lease_init .text.mutator_refresh_barrier
      .text.mutator_retire_buffer .text.next_tenuring_threshold .text.next_tenuring_threshold.*
      .text.non_moving_sweep_young .text.oop_map_cache_prepare .text.park_or_make_ready
      .text.promotion_manager_drain .text.promotion_manager_join .text.promotion_manager_retire
      .text.registry_activate .text.retire_buffer .text.root_group_scan
      .text.root_group_source .text.root_group_split .text.run_part .text.run_pass .text.run_pause
      .text.safepoint_begin .text.safepoint_end .text.scan_frames .text.scan_overflowed_blocks
      .text.scan_roots_task .text.scan_scopes_part .text.scav_cause_name .text.scav_heap_usage
      .text.scavenge .text.scavenge_stack .text.scavenge_weak_roots .text.segment_pool_reset
      .text.settle_weak_objects .text.sizing_after_scavenge .text.sizing_is_exhausted
      .text.sizing_wants_full .text.split .text.split_frames .text.split_queue .text.split_scopes
      .text.stack_registry_prune .text.start_cycle .text.stop_others .text.take_published
      .text.task_manager_enqueue .text.task_manager_enqueue_roots .text.task_manager_run
      .text.trace_and_settle_weak_objects .text.trace_to_fixed_point .text.visit_scopes
      .text.visit_scopes.* .text.visitor_init .text.waiters_reset .text.weak_tracer_resume
      .text.work .text.work_stack_reclaim .text.worker_poll .text.worker_pool_begin_collection
      .text.worker_pool_end_collection .text.worker_pool_next .text.worker_pool_run
      .text.young_share .text.young_space_begin_collection .text.young_space_end_scavenge
      .text.young_space_retire .text.young_space_seal .text.young_space_take
    )
    pause_code_end = .;
  }
  .text 0 : { *(.text .text.*) }
}
