format: 1
title: Required-node preemption holds the application lock while the RM answers
jira: YUNIKORN-3411
cause: The required-node preemptor notifies the RM from inside Application.tryReservedAllocate.
root-cause: The core waits for the RM with an application's lock held
function: PreemptionContext.tryPreemption
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-lock-across-rm: application lock held in objects.(*Application).tryReservedAllocate'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 4}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: k1, size: {memory: 3}}
  - {op: ask, app: app1, key: k2, size: {memory: 2}, required-node: n2}
  - {op: schedule, cycles: 2}
  - {op: hold-rm}
  - {op: schedule}
