format: 1
title: A gang whose placeholders are deleted before they are placed waits for ever
cause: Application.onReserving makes placeholders only once, and the core's timer starts only when one is placed, so nothing ends Reserving.
function: Application.onReserving
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-progress: pod that fits never asked for, while its application is Reserving and its task New, with a placeholder deleted'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}, gang: {size: {memory: 1}, timeout: 20}}
  - {op: schedule, cycles: 2}
  - {op: delete-pod, key: ph1}
  - {op: advance, seconds: 1000}
  - {op: schedule, cycles: 2}
