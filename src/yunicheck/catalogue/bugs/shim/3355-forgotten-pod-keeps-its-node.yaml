format: 1
title: A pod that was never bound keeps its room in the shim's cache
jira: YUNIKORN-3355
cause: SchedulerCache.forgetPod puts back the assumed copy, which names the node, and updatePod carries that name over to later versions.
root-cause: The shim's cache takes the node of an assumed pod for a real one
function: SchedulerCache.forgetPod
harm: lost-capacity
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-agree: pod in the shim''s cache placed but not bound, once its bind has failed'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: fail-bind, key: p1}
  - {op: schedule, cycles: 3}
  - {op: advance, seconds: 150}
