format: 1
title: An allocation that is recovered, or that replaces its placeholder, while its node is removed is never released
cause: Node requests have their own handler. removeNodeAllocations works through a copy of the node's allocations, and misses one that the other handler adds through a pointer it already has.
root-cause: A node's removal runs beside the handler of allocations
function: PartitionContext.removeNodeAllocations
harm: lost-capacity
affects: v1.9.0
shim: true
shows:
  - 'cross-references: allocation on its node missing, in a race of recover and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: pause, goroutine: handler, function: Allocation.SetInstanceType}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: remove-node, node: n1}
  - {op: resume}
