format: 1
title: One slow bind stops the shim from handling any node
jira: YUNIKORN-3426
cause: Task.postTaskAllocated holds the task's lock during the bind. An update of that pod waits for it in SetTaskPod with the context's lock held.
function: Task.postTaskAllocated
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'node-not-starved: node event waits for a bind'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: hold-binds}
  - {op: schedule, cycles: 3}
  - {op: relist, kind: pods}
  - {op: add-node, node: n2, capacity: {memory: 4}}
