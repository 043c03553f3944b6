format: 1
title: A pod whose bind fails stays Pending for ever
jira: YUNIKORN-2884
cause: Task.postTaskAllocated fails the task, which releases the allocation. Nothing asks for the pod again, and nothing tells Kubernetes.
function: Task.postTaskAllocated
harm: hang
affects: shim v1.8.0 to v1.9.0
fixed: master
shim: true
shows:
  - 'pods-progress: pod that fits never asked for, once its bind has failed'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: fail-bind, key: p1}
  - {op: schedule, cycles: 3}
  - {op: advance, seconds: 150}
  - {op: schedule, cycles: 2}
