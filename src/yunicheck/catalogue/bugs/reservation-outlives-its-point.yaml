format: 1
title: A reservation keeps a node for ever, though that node can no longer take its ask
cause: Application.tryReservedAllocate lets a reservation expire only when its ask lacks headroom, not when the node has shrunk or its predicates refuse the ask.
function: Application.tryReservedAllocate
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'progress: reservation kept although the node is too small'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-node, node: n2, capacity: {memory: 2}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: k2, size: {memory: 4}, age: 3}
  - {op: schedule}
  - {op: resize-node, node: n1, capacity: {memory: 3, gpu: 1}}
  - {op: ask, app: job, key: k3, size: {gpu: 1}}
  - {op: advance, seconds: 7300}
  - {op: schedule}
