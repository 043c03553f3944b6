format: 1
title: Resizing an ask during its replacement charges what it does not hold yet
cause: Application.UpdateAllocationResources takes an ask that is marked as allocated for one that is charged.
root-cause: Every resize is booked as that of a plain, placed allocation
function: Application.UpdateAllocationResources
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'ledgers: application allocated too high after resize of an ask during a replacement'
  - 'tracker-usage: user tracked too high after resize of an ask during a replacement'
steps:
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: drivers, placeholder: true}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, task-group: drivers}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: schedule, cycles: 2}
  - {op: resize, key: k1, size: {memory: 2}}
