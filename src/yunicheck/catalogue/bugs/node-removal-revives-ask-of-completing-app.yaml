format: 1
title: Removing a node during a replacement leaves a Completing application with a pending ask
cause: PartitionContext.removeNodeAllocations makes the real ask pending again, without moving the application back to Running.
function: PartitionContext.removeNodeAllocations
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'app-state: Completing with a pending ask after removal of a node during a replacement'
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: ask, app: app1, key: k2, size: {memory: 1}, task-group: workers}
  - {op: schedule, cycles: 3}
  - {op: remove-node, node: n1}
