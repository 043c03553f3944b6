format: 1
title: A soft gang that has timed out and has no other pods stays Accepted for ever
cause: The last placeholder's release takes it from Resuming to Accepted, and only the removal of an ask or an allocation could then start its completion.
function: Application.removeAllocationInternal
harm: cosmetic
affects: v1.6.0 to v1.9.0
shows:
  - 'drain: Accepted application never ends'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: gang, queue: root.a, gang: {size: {memory: 2}, timeout: 20}}
  - {op: ask, app: gang, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: schedule}
  - {op: advance, seconds: 21}
  - {op: confirm, key: ph1}
