format: 1
title: A pod that arrives just as its application completes is never scheduled
cause: AsyncRMCallback.UpdateApplication removes a Completed application with all its tasks, even one that the shim's loop has not yet sent.
root-cause: The shim gives new pods to an application that the core is completing
function: AsyncRMCallback.UpdateApplication
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-progress: pod that fits never asked for, once its application has completed without it'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: schedule, cycles: 3}
  - {op: finish-pod, key: p1}
  - {op: advance, seconds: 29.5}
  - {op: add-pod, key: p2, app: job, queue: root.a, size: {memory: 1}}
  - {op: advance, seconds: 0.5}
  - {op: schedule}
