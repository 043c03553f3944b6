format: 1
shows:
  - 'no-crash: panic in objects.(*Allocation).GetAllocationKey < scheduler.(*PartitionContext).tryPlaceholderAllocate, in a race of cycle and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a, task-group: w, gang: {size: {memory: 1}, timeout: 20}}
  - {op: schedule, cycles: 3}
  - {op: tick}
  - {op: pause, goroutine: cycle, function: Allocation.GetRelease}
  - {op: schedule}
  - {op: remove-node, node: n1}
  - {op: resume}
