format: 1
title: An allocation is taken off its queue twice when its application and its node are removed at once
cause: Queue.RemoveApplication takes the application's total off the queue while it still has its allocations, and removeNodeAllocations then takes one of them off again.
root-cause: A node's removal runs beside the handler of allocations
function: PartitionContext.removeApplication
harm: wrong-decision
affects: v1.9.0
shows:
  - 'ledgers: queue allocated too low, in a race of remove-app and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: add-app, app: app2, queue: root.a, user: user1}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n2}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n2}
  - {op: ask, app: app1, key: k2, size: {memory: 1}, task-group: workers}
  - {op: recover, app: app2, key: k3, size: {memory: 1}, node: n1}
  - {op: schedule}
  - {op: pause, goroutine: handler, function: Allocation.GetRelease}
  - {op: remove-node, node: n2}
  - {op: pause, goroutine: handler, function: Queue.resourceFitsAllocated, occurrence: 3}
  - {op: remove-app, app: app1}
  - {op: resume}
