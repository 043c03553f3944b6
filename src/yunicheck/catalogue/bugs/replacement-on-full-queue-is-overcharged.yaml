format: 1
title: A queue over its maximum keeps a placeholder's size when its node is removed in a replacement
cause: PartitionContext.removeNodeAllocations gives back the difference in size with Queue.TryIncAllocatedResource, which a queue over its maximum refuses.
function: PartitionContext.removeNodeAllocations
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shows:
  - 'ledgers: queue allocated too high after removal of a node during a replacement'
steps:
  - {op: add-node, node: n1, capacity: {vcore: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: ph1, size: {vcore: 2}, task-group: drivers, placeholder: true, node: n1}
  - {op: add-node, node: n2, capacity: {vcore: 1}}
  - {op: ask, app: app1, key: k1, size: {vcore: 1}, task-group: drivers}
  - {op: refuse, key: k1, node: n1}
  - {op: schedule}
  - {op: recover, app: app1, key: k2, size: {vcore: 2}, node: n2}
  - {op: remove-node, node: n1}
