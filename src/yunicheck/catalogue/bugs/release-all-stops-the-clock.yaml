format: 1
title: After release-all an application never ends
cause: Application.RemoveAllAllocations clears the state timer that it has just started, and never leaves Failing or Resuming.
function: Application.RemoveAllAllocations
harm: hang
affects: v1.6.0 to v1.9.0
shim: false
shows:
  - 'drain: Completing application never ends'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: release-all, app: app1}
