format: 1
title: An ask too large for its required node takes every cycle
cause: Application.tryRequiredNode returns a reservation that Node.Reserve refuses, and the cycle ends there each time.
root-cause: An ask that its required node cannot take ends the cycle
function: Application.tryRequiredNode
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'progress: ask that fits a node beside one that requires a node not placed'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: k1, size: {memory: 2}, required-node: n1}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: schedule}
