format: 1
title: The cycle starts to replace a placeholder that a node's removal is taking away
cause: removeNodeAllocations asks whether a replacement is under way, and later removes the placeholder, under separate locks. One that starts in between loses its placeholder, and is never finished.
root-cause: A node's removal and the start of a replacement do not exclude each other
function: PartitionContext.removeNodeAllocations
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shows:
  - 'cross-references: allocation on its node left over, in a race of cycle and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, task-group: workers}
  - {op: pause, goroutine: handler, function: Application.RemoveAllocation}
  - {op: remove-node, node: n1}
  - {op: schedule}
  - {op: resume}
