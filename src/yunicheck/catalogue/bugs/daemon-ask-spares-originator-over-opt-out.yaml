format: 1
title: Required-node preemption takes a task that opted out before an originator
see-also: [YUNIKORN-3517]
cause: SortAllocations ranks an originator last. The design page ranks a task that opted out last. After v1.9.0 upstream changed that page, not the code.
function: SortAllocations
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-useful: required-node preemption takes a victim against its kind, as an originator'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, originator: true, node: n2}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, preemptible: false, node: n2}
  - {op: ask, app: app1, key: k3, size: {memory: 1}, required-node: n2}
  - {op: schedule, cycles: 2}
