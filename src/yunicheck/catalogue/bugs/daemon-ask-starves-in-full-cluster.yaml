format: 1
title: An ask for a required node gets no victims while the cluster as a whole is full
cause: Application.tryAllocate and tryReservedAllocate skip an ask that exceeds the headroom, which includes root's, before they reserve or preempt.
function: Application.tryAllocate
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-due: victims on a required node not taken'
steps:
  - {op: add-node, node: n1, capacity: {vcore: 2}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: k1, size: {vcore: 1}, node: n1}
  - {op: ask, app: app1, key: k2, size: {vcore: 2}, required-node: n1}
  - {op: schedule}
