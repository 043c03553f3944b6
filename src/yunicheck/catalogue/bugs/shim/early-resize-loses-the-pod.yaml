format: 1
title: A pod that is resized before the shim has asked for it is never bound
cause: Task.SetTaskPod sends the new size whatever the task's state. If the core lacks the application, its rejection fails the task for good. Otherwise it may place the pod, which a New task ignores.
root-cause: The shim sends a pod's new size whatever its task's state
function: Task.SetTaskPod
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-progress: pod that fits never asked for, once the core has rejected it, for a resize'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: resize, key: p1, size: {memory: 2}}
  - {op: schedule, cycles: 3}
