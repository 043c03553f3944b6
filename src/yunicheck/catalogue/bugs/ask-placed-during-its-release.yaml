format: 1
title: An ask that the cycle places in the middle of its release stays allocated
cause: PartitionContext.removeAllocation first looks for an allocation, and later removes the ask, under separate locks. What the cycle does to the ask in between is never undone.
root-cause: A handler looks at an ask and changes it under separate locks
function: PartitionContext.removeAllocation
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shows:
  - 'rm-view: allocation unknown to the RM, in a race of cycle and release'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: pause, goroutine: handler, function: Application.RemoveAllocationAsk}
  - {op: release, key: k1}
  - {op: schedule}
  - {op: resume}
