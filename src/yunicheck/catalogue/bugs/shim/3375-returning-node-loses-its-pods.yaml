format: 1
title: The pods of a node that left and returned take no room in the core
jira: YUNIKORN-3375
cause: The core releases them with the node, but their tasks stay Bound, so Context.updateYuniKornPod has nothing to send when they are adopted.
function: Context.updateYuniKornPod
harm: wrong-decision
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-agree: pod in the core missing, once its node has been away'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: schedule, cycles: 3}
  - {op: remove-node, node: n1}
  - {op: add-node, node: n1, capacity: {memory: 4}}
