format: 1
title: A node stays reserved for ever for an ask that waits behind a long task, and its free room stands idle
see-also:
  - YUNIKORN-3092
cause: A reservation expires only if its ask lacks headroom, or if an ask of higher priority tries to preempt. Otherwise nothing ends it.
function: Application.tryReservedAllocate
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shows:
  - 'progress: ask behind a reservation waits for an hour'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-node, node: n2, capacity: {memory: 2}, drained: true}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: big, size: {memory: 4}, age: 3}
  - {op: schedule}
  - {op: ask, app: job, key: small, size: {memory: 1}}
  - {op: schedule}
  - {op: advance, seconds: 3601}
  - {op: schedule, cycles: 3}
