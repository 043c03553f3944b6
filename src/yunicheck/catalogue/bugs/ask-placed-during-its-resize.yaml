format: 1
title: An ask that the cycle places in the middle of its resize has the old size on its node
cause: PartitionContext.UpdateAllocation decides whether a node needs the change before it takes the application's lock, by when the ask may have been placed.
root-cause: A handler looks at an ask and changes it under separate locks
function: PartitionContext.UpdateAllocation
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'ledgers: node allocated too low, in a race of cycle and resize'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: pause, goroutine: handler, function: Application.UpdateAllocationResources}
  - {op: resize, key: k1, size: {memory: 2}}
  - {op: schedule}
  - {op: resume}
