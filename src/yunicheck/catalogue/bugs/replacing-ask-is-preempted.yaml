format: 1
title: Required-node preemption takes an ask that is still waiting to replace its placeholder
cause: PreemptionContext.filterAllocations walks the node, where the real ask of a cross-node replacement already is, although no queue is charged for it and the RM has not heard of it.
function: PreemptionContext.filterAllocations
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'ledgers: queue preempting too high after cycle that preempts'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, required-node: n2}
  - {op: ask, app: app1, key: k2, size: {memory: 1}, task-group: workers}
  - {op: refuse, key: k2, node: n1}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: schedule, cycles: 3}
