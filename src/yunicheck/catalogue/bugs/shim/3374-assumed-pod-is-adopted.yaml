format: 1
title: A pod that was only assumed on a node is adopted as placed when the node returns
jira: YUNIKORN-3374
cause: SchedulerCache.removeNode makes orphans of assumed pods too, and updateNode adopts them with the node name that the shim itself wrote.
root-cause: The shim's cache takes the node of an assumed pod for a real one
function: SchedulerCache.removeNode
harm: lost-capacity
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-agree: pod in the shim''s cache placed but not bound, once its node has left during its bind'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: hold-binds}
  - {op: schedule, cycles: 3}
  - {op: remove-node, node: n1}
  - {op: fail-bind, key: p1}
  - {op: resume-binds}
  - {op: advance, seconds: 150}
  - {op: schedule}
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: schedule, cycles: 4}
