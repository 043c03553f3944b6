format: 1
title: An allocation that is resized while its node is removed leaves the difference charged
cause: Node requests have their own handler. The removal leaves the request listed and marked as allocated, so UpdateAllocationResources, already past the check for the node, books the change.
root-cause: A node's removal runs beside the handler of allocations
function: PartitionContext.UpdateAllocation
harm: lost-capacity
affects: v1.9.0
shim: true
shows:
  - 'ledgers: application allocated too high, in a race of remove-node and resize'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: pause, goroutine: handler, function: PartitionContext.IsQuotaPreemptionEnabled}
  - {op: resize, key: k1, size: {memory: 2}}
  - {op: remove-node, node: n1}
  - {op: resume}
