format: 1
title: Resizing a placeholder is booked as a real allocation
cause: Application.UpdateAllocationResources adds the difference to allocatedResource, also for a placeholder.
root-cause: Every resize is booked as that of a plain, placed allocation
function: Application.UpdateAllocationResources
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'ledgers: application allocated too high after resize of a placeholder'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: resize, key: ph1, size: {memory: 2}}
