format: 1
title: A pod that joins a failed application stays Pending, and keeps the application for ever
cause: Pods are failed only as the application fails. KubernetesShim.schedule neither schedules a later one nor removes an application that has it.
function: KubernetesShim.schedule
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-progress: pod that fits never asked for, while its application is Failed and its task New'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.none, size: {memory: 1}}
  - {op: schedule}
  - {op: add-pod, key: p2, app: job, queue: root.a, size: {memory: 1}}
  - {op: schedule}
