format: 1
title: An allocation that is released while its node is removed stays charged to the queue
cause: Node requests have their own handler. removeAllocation skips the queue when it finds the node gone, and removeNodeAllocations skips it when it finds the allocation gone.
root-cause: A node's removal runs beside the handler of allocations
function: PartitionContext.removeAllocation
harm: lost-capacity
affects: v1.9.0
shim: true
shows:
  - 'ledgers: queue allocated too high, in a race of release and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: pause, goroutine: handler, function: Application.decUserResourceUsage}
  - {op: release, key: k1}
  - {op: remove-node, node: n1}
  - {op: resume}
