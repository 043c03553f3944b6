format: 1
title: A pod that is updated just after it is assumed is never bound, and keeps its allocation
cause: SchedulerCache.updatePod writes the assumed node into the informer's pod, which the task shares. AsyncRMCallback.UpdateAllocation then takes the pod for one that was placed before, and marks its task Bound without a bind.
root-cause: The shim's cache takes the node of an assumed pod for a real one
function: AsyncRMCallback.UpdateAllocation
harm: hang
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-agree: pod in the shim''s cache placed but not bound, in a race of callback and resize'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 2}
  - {op: pause, goroutine: callback, function: Task.GetTaskPod}
  - {op: schedule}
  - {op: resize, key: p1, size: {memory: 2}}
  - {op: resume}
