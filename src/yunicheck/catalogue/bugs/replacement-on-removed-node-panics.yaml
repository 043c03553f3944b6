format: 1
title: Removing a node just after the cycle has started a replacement on it panics
cause: removeNodeAllocations unlinks the real ask from its placeholder, and the cycle then follows that link to log and to announce the release.
root-cause: A node's removal and the start of a replacement do not exclude each other
function: PartitionContext.tryPlaceholderAllocate
harm: crash
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-crash: panic in objects.(*Allocation).GetAllocationKey < scheduler.(*PartitionContext).tryPlaceholderAllocate, in a race of cycle and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: gang, queue: root.a, gang: {size: {memory: 2}, timeout: 20}}
  - {op: ask, app: gang, key: ph1, size: {memory: 2}, task-group: w, placeholder: true}
  - {op: schedule}
  - {op: ask, app: gang, key: m1, size: {memory: 2}, task-group: w}
  - {op: pause, goroutine: cycle, function: Allocation.GetRelease}
  - {op: schedule}
  - {op: remove-node, node: n1}
  - {op: resume}
