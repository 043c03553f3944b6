format: 1
title: A pod that arrives before the shim hears that its application has completed is never scheduled
see-also: [YUNIKORN-3572]
cause: The pod becomes a task of the application that the core has already put away. Its ask is rejected, which fails the task for good, or it is removed unsent with the application.
root-cause: The shim gives new pods to an application that the core is completing
function: AsyncRMCallback.UpdateApplication
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-progress: pod that fits never asked for, once the core has rejected it'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: app1, queue: root.a, user: user1}
  - {op: schedule, cycles: 3}
  - {op: finish-pod, key: p1}
  - {op: hold-rm}
  - {op: advance, seconds: 31}
  - {op: add-pod, key: p2, size: {memory: 1}, app: app1, user: user1}
  - {op: schedule}
  - {op: resume-rm}
  - {op: schedule}
