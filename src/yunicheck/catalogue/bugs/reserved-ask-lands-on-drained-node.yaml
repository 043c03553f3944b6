format: 1
title: An ask reserved before a drain is placed on the drained node
cause: Application.tryReservedAllocate tries the reserved node without asking whether it is still schedulable.
function: Application.tryReservedAllocate
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'limits: drained node ignored after cycle that places an ask'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-node, node: n2, capacity: {memory: 2}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: fill, size: {memory: 2}, node: n1}
  - {op: ask, app: job, key: k1, size: {memory: 3}}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: require, key: k1, state: reserved}
  - {op: drain-node, node: n1}
  - {op: release, key: fill}
  - {op: schedule}
