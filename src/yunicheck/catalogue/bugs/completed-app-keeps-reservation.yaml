format: 1
title: An application completes with a node still reserved
cause: An ask that is placed from outside keeps its reservation until a cycle with pending work cancels it, and Application.cleanupAsks forgets the ask only.
function: Application.cleanupAsks
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shows:
  - 'app-state: Completed application holds a reservation'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, required-node: n2}
  - {op: refuse, key: k1, node: n2}
  - {op: schedule}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: remove-node, node: n1}
  - {op: advance, seconds: 31}
