format: 1
title: An ask for a required node takes two victims where one and the free room would do
jira: YUNIKORN-3501
cause: PreemptionContext.GetVictims takes victims until they alone cover the ask, and leaves out the node's free room.
root-cause: Victims are counted against the ask's size, not against what it lacks
function: PreemptionContext.GetVictims
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: required-node preemption takes a needless victim'
steps:
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: add-node, node: n2, capacity: {memory: 3}}
  - {op: add-app, app: job, queue: root.a}
  - {op: add-app, app: daemon, queue: root.b}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: job, key: k2, size: {memory: 1}, node: n1}
  - {op: ask, app: daemon, key: k3, size: {memory: 2}, required-node: n1}
  - {op: schedule, cycles: 2}
