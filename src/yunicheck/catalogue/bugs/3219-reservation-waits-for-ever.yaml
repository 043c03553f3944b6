format: 1
title: A reservation whose ask has lost its headroom keeps its node for ever
jira: YUNIKORN-3219
cause: Application.tryReservedAllocate skips such a reservation, and nothing cancels it.
function: Application.tryReservedAllocate
harm: lost-capacity
affects: v1.6.0 to v1.8.0
shows:
  - 'progress: reservation kept although it has no headroom'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1, vcore: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: k1, size: {vcore: 1}, node: n1}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: ask, app: app1, key: k3, size: {memory: 2}}
  - {op: add-node, node: n2, capacity: {memory: 2, vcore: 1}}
  - {op: advance, seconds: 3}
  - {op: schedule, cycles: 2}
  - {op: release, key: k1}
  - {op: ask, app: app1, key: k1, size: {vcore: 1}}
  - {op: advance, seconds: 7300}
  - {op: remove-node, node: n1}
  - {op: schedule}
