format: 1
title: Removing an application during a cross-node replacement leaves the real ask on its node
cause: The real ask is on its node but not yet among the application's allocations, which are all that removal walks.
root-cause: Removing one side of a replacement does not undo the other
function: Application.RemoveAllAllocations
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: false
shows:
  - 'cross-references: allocation on its node left over after removal of an application during a replacement'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: add-app, app: gang, queue: root.a, gang: {size: {memory: 1}}}
  - {op: recover, app: gang, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: ask, app: gang, key: k1, size: {memory: 1}, task-group: workers}
  - {op: refuse, key: k1, node: n1}
  - {op: schedule}
  - {op: remove-app, app: gang}
